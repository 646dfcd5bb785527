#include <fmt/format.h>

#include <filesystem>
#include <memory>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/keys.hpp"
#include "codec/text.hpp"
#include "net/messages.hpp"
#include "net/token.hpp"
#include "report/json.hpp"
#include "tools/commands.hpp"

namespace kartstep {
namespace {

constexpr int token_lifetime_seconds_max = 366 * 24 * 3600;

struct KeygenRequest {
    std::optional<std::string> key;
    std::optional<std::string> token_key;
    std::optional<std::string> show;
    bool json = false;
};

struct TokenRequest {
    std::string token_key;
    std::optional<std::string> key;
    std::optional<std::string> server_key;
    Token token;
    std::string game_data;
    int lifetime_seconds = 600;
    bool json = false;
};

/// Makes both files or neither. Returns the server's public key, if it has made that one.
std::optional<PublicKey> make_key_files(const KeygenRequest& request) {
    if (request.key && request.key == request.token_key) {
        throw InputError{"--token-key", "must name another file than --key"};
    }
    SecretRandom random = SecretRandom::system();
    const ServerKey key = ServerKey::generate(random);
    if (request.key) {
        write_key_file(to_path(*request.key), key);
    }
    try {
        if (request.token_key) {
            write_key_file(to_path(*request.token_key), TokenKey::generate(random));
        }
    } catch (const InputError&) {
        if (std::error_code ignored; request.key) {
            std::filesystem::remove(to_path(*request.key), ignored);
        }
        throw;
    }
    return request.key ? std::optional{key.public_key()} : std::nullopt;
}

ExitStatus run_keygen(const KeygenRequest& request) {
    if (request.show.has_value() == (request.key || request.token_key)) {
        throw InputError{"keygen", "give --key FILE, --token-key FILE or both; or else --show FILE"};
    }
    const std::optional<PublicKey> public_key =
        request.show ? read_server_key(to_path(*request.show)).public_key() : make_key_files(request);
    if (request.json) {
        Json{}.set("server_key", public_key ? Json{to_text(*public_key)} : Json{}).print();
    } else if (public_key) {
        fmt::print("{}\n", to_text(*public_key));
    }
    return ExitStatus::success;
}

PublicKey server_named_by(const TokenRequest& request) {
    if (request.key && !request.server_key) {
        return read_server_key(to_path(*request.key)).public_key();
    }
    if (request.server_key && !request.key) {
        return value_or_throw(parse_public_key(*request.server_key), "--server-key");
    }
    throw InputError{"token", "name the server by one of --server-key DIGITS and --key FILE"};
}

ExitStatus run_token(const TokenRequest& request) {
    Token token = request.token;
    if (!token.room.empty() && !is_room_id(token.room)) {
        throw InputError{"--room", fmt::format("'{}' is not 1 to {} of A-Z a-z 0-9 _ -",
                                               printable(token.room), room_id_bytes_max)};
    }
    token.server = server_named_by(request);
    token.game_data.assign(request.game_data.begin(), request.game_data.end());
    token.expires = real_wall_time() + std::chrono::seconds{request.lifetime_seconds};
    token.serial = SecretRandom::system().next();
    const std::string text =
        value_or_throw(mint_token(token, read_token_key(to_path(request.token_key))), "token");
    if (request.json) {
        Json{}
            .set("token", text)
            .set("expires_at_s", std::int64_t{token.expires.time_since_epoch().count()})
            .print();
    } else {
        fmt::print("{}\n", text);
    }
    return ExitStatus::success;
}

}  // namespace

void add_keygen_command(const Options& program) {
    const auto request = std::make_shared<KeygenRequest>();
    const Options options = program.subcommand("keygen", "Make a server's keys, and print the public one");
    options.text("--key", request->key, "A new file for the key that identifies the server");
    options.text("--token-key", request->token_key, "A new file for the secret that tokens are minted with");
    options.text("--show", request->show, "Make nothing; print the public key of this server key file");
    options.flag("--json", request->json, "Print a line of JSON");
    options.on_run([request] { return run_keygen(*request); });
}

void add_token_command(const Options& program) {
    const auto request = std::make_shared<TokenRequest>();
    Token& token = request->token;
    const Options options = program.subcommand("token", "Mint a token that admits a player to a server");
    options.text("--token-key", request->token_key, "The file that 'serve --token-key' is given");
    options.require("--token-key");
    options.text("--server-key", request->server_key, "The server's public key, as 'keygen' printed it");
    options.text("--key", request->key, "Or the server's key file");
    options.text("--room", token.room, "The room's id; without it, any quick-match room");
    options.integer("--seats", token.seats, 0, Token::seats_max, "Karts to drive; 0 for a spectator");
    options.text("--player", token.player, "Your id for the player");
    options.text("--name", token.name, "The name that others see");
    options.text("--game-data", request->game_data, "Text for the game's own use");
    options.integer("--lifetime", request->lifetime_seconds, 1, token_lifetime_seconds_max,
                    "Seconds until it expires");
    options.flag("--json", request->json, "Print a line of JSON");
    options.on_run([request] { return run_token(*request); });
}

}  // namespace kartstep
