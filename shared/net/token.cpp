#include "net/token.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>

#include "codec/sodium.hpp"
#include "codec/text.hpp"
#include "net/fields.hpp"

namespace kartstep {
namespace {

constexpr std::uint8_t token_version = 1;
constexpr std::size_t token_mac_bytes = crypto_auth_hmacsha256_BYTES;
constexpr int token_base64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
/// The end of the year 9999: it keeps arithmetic on dates in range, and catches milliseconds.
constexpr WallTime token_expiry_max{std::chrono::seconds{253'402'300'799}};

struct TokenField {
    std::string_view name;
    ByteView bytes;
    std::size_t bytes_max;
};

/// The fields that have a length, in the layout's order.
std::array<TokenField, 4> sized_fields(const Token& token) {
    return {{{"room", bytes_of(token.room), Token::room_bytes_max},
             {"player", bytes_of(token.player), Token::player_bytes_max},
             {"name", bytes_of(token.name), Token::name_bytes_max},
             {"game data", token.game_data, Token::game_data_bytes_max}}};
}

std::optional<Problem> out_of_range(const Token& token) {
    if (token.seats < 0 || token.seats > Token::seats_max) {
        return Problem{fmt::format("the token's seats must be 0 to {}", Token::seats_max)};
    }
    if (token.expires < WallTime{} || token.expires > token_expiry_max) {
        return Problem{"the token's expiry must be in seconds since 1970, and before the year 10000"};
    }
    for (const TokenField& field : sized_fields(token)) {
        if (field.bytes.size() > field.bytes_max) {
            return Problem{fmt::format("the token's {} has {} bytes, and the limit is {}", field.name,
                                       field.bytes.size(), field.bytes_max)};
        }
    }
    return std::nullopt;
}

}  // namespace

Result<std::string> mint_token(const Token& token, const TokenKey& key) {
    if (std::optional<Problem> problem = out_of_range(token)) {
        return *std::move(problem);
    }
    Bytes bytes{token_version};
    append_bytes(bytes, token.server.bytes);
    append_little_endian(bytes, static_cast<std::uint64_t>(token.expires.time_since_epoch().count()), 8);
    append_little_endian(bytes, token.serial, 8);
    append_little_endian(bytes, static_cast<std::uint64_t>(token.seats), 1);
    for (const TokenField& field : sized_fields(token)) {
        append_little_endian(bytes, field.bytes.size(), 1);
        append_bytes(bytes, field.bytes);
    }
    start_sodium();
    std::array<std::uint8_t, token_mac_bytes> mac{};
    crypto_auth_hmacsha256(mac.data(), bytes.data(), bytes.size(), key.bytes.data());
    append_bytes(bytes, mac);

    std::string text(sodium_base64_encoded_len(bytes.size(), token_base64), '\0');
    sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), token_base64);
    text.pop_back();  // The terminator.
    return text;
}

Result<Bytes> token_bytes(std::string_view text) {
    text = trimmed(text);
    text = text.substr(0, text.find_last_not_of('=') + 1);
    if (text.size() >= sodium_base64_encoded_len(Token::bytes_max, token_base64)) {
        return Problem{"the token is too long to be one"};
    }
    start_sodium();
    Bytes bytes(Token::bytes_max);
    std::size_t size = 0;
    // Some versions of libsodium take bytes above 127 for digits.
    if (std::ranges::any_of(bytes_of(text), [](std::uint8_t byte) { return byte > 127; }) ||
        sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size, nullptr,
                          token_base64) != 0) {
        return Problem{"the token is cut short, or is not base64url (letters, digits, - and _)"};
    }
    bytes.resize(size);
    return bytes;
}

Result<Token> read_token_unverified(ByteView bytes) {
    FieldReader reader{bytes};
    if (const int version = reader.integer<std::uint8_t>(); version != token_version && !reader.overran()) {
        return Problem{fmt::format("the token has version {}, and only version 1 is known here", version)};
    }
    const auto sized = [&] { return reader.bytes(reader.integer<std::uint8_t>()); };
    Token token{.server = {reader.array<32>()}};
    token.expires = WallTime{std::chrono::seconds{reader.integer<std::int64_t>()}};
    token.serial = reader.integer<std::uint64_t>();
    token.seats = reader.integer<std::uint8_t>();
    token.room = text_of(sized());
    token.player = text_of(sized());
    token.name = text_of(sized());
    append_bytes(token.game_data, sized());
    if (reader.overran() || reader.rest().size() != token_mac_bytes) {
        return Problem{"the token is cut short, or its fields do not add up to its length"};
    }
    if (std::optional<Problem> problem = out_of_range(token)) {
        return *std::move(problem);
    }
    return token;
}

Result<Token> verify_token(ByteView bytes, const TokenKey& key) {
    start_sodium();
    if (bytes.size() <= token_mac_bytes ||
        crypto_auth_hmacsha256_verify(bytes.last(token_mac_bytes).data(), bytes.data(),
                                      bytes.size() - token_mac_bytes, key.bytes.data()) != 0) {
        return Problem{"the token was altered, or was not minted with this server's token key"};
    }
    return read_token_unverified(bytes);
}

}  // namespace kartstep
