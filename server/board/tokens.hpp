#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "codec/keys.hpp"
#include "codec/setup_codec.hpp"
#include "net/time.hpp"

// A board's tokens have a server's format, so whatever mints those can mint these.

namespace kartstep {

/// Who has shown a token.
struct Bearer {
    Player player;
    bool is_moderator = false;
};

/// What a board's token has for its server's key. It is no server's, so neither takes the other's tokens,
/// even if someone gives both one token key.
[[nodiscard]] const PublicKey& board_audience();

/// The key in the board's folder, which is made if there is none. Throws `InputError`.
[[nodiscard]] TokenKey board_token_key(const std::filesystem::path& folder);

[[nodiscard]] Result<std::string> mint_board_token(const Bearer& bearer, WallTime expires,
                                                   const TokenKey& key);
[[nodiscard]] Result<Bearer> check_board_token(std::string_view text, const TokenKey& key, WallTime now);

}  // namespace kartstep
