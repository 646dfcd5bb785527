#include "server/board/tokens.hpp"

#include "codec/digest.hpp"
#include "net/token.hpp"

namespace kartstep {
namespace {

constexpr std::string_view moderators_room = "moderator";

}  // namespace

const PublicKey& board_audience() {
    static const PublicKey audience = ServerKey{Hasher{"kartstep board 1"}.digest()}.public_key();
    return audience;
}

TokenKey board_token_key(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / "token.key";
    if (!exists(path)) {
        SecretRandom random = SecretRandom::system();
        write_key_file(path, TokenKey::generate(random));
    }
    return read_token_key(path);
}

Result<std::string> mint_board_token(const Bearer& bearer, WallTime expires, const TokenKey& key) {
    if (bearer.player.id.empty()) {
        return Problem{"a token needs a player's id"};
    }
    return mint_token({.server = board_audience(),
                       .room = std::string{bearer.is_moderator ? moderators_room : ""},
                       .player = bearer.player.id,
                       .name = bearer.player.name,
                       .expires = expires,
                       .serial = SecretRandom::system().next()},
                      key);
}

Result<Bearer> check_board_token(std::string_view text, const TokenKey& key, WallTime now) {
    const Result<Bytes> bytes = token_bytes(text);
    const Result<Token> token = bytes ? verify_token(*bytes, key) : bytes.problem();
    if (!token || token->server != board_audience()) {
        return Problem{"the token is not one of this board's"};
    }
    if (now >= token->expires) {
        return Problem{"the token has expired"};
    }
    if (token->player.empty()) {
        return Problem{"the token names no player"};
    }
    return Bearer{{token->player, token->name.empty() ? token->player : token->name, {}},
                  token->room == moderators_room};
}

}  // namespace kartstep
