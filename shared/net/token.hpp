#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "codec/keys.hpp"
#include "math/result.hpp"
#include "net/time.hpp"

namespace kartstep {

/// A backend's word that its bearer may play. docs/protocol.md has the layout.
struct Token {
    static constexpr std::size_t room_bytes_max = 64;
    static constexpr std::size_t player_bytes_max = 64;
    static constexpr std::size_t name_bytes_max = 32;
    static constexpr std::size_t game_data_bytes_max = 128;
    static constexpr int seats_max = 4;
    /// Of the whole, before base64.
    static constexpr std::size_t bytes_max =
        86 + room_bytes_max + player_bytes_max + name_bytes_max + game_data_bytes_max;

    PublicKey server;
    std::string room;    ///< Empty for any quick-match room.
    int seats = 1;       ///< 0 for a spectator.
    std::string player;  ///< The backend's id for the player.
    std::string name;
    Bytes game_data;
    WallTime expires;          ///< The first second in which it is refused.
    std::uint64_t serial = 0;  ///< Tells apart tokens that are otherwise alike, so draw it at random.

    friend bool operator==(const Token&, const Token&) = default;
};

/// The token as text, or which field is out of range.
[[nodiscard]] Result<std::string> mint_token(const Token& token, const TokenKey& key);

/// The bytes that a token's text stands for. Space around it and base64's padding are allowed.
[[nodiscard]] Result<Bytes> token_bytes(std::string_view text);
/// What a token claims, which anyone can read and which may be forged.
[[nodiscard]] Result<Token> read_token_unverified(ByteView bytes);
/// Refuses what was not minted with `key`. The server and the expiry are the caller's to check.
[[nodiscard]] Result<Token> verify_token(ByteView bytes, const TokenKey& key);

}  // namespace kartstep
