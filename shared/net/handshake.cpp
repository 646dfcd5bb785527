#include "net/handshake.hpp"

#include <utility>

#include "net/fields.hpp"

namespace kartstep::handshake {
namespace {

enum class Kind : std::uint8_t { hello = 1, refusal, challenge, connect, answer };

constexpr std::string_view magic = "KST";
constexpr std::size_t prefix_bytes = magic.size() + 1 + sizeof(Nonce);
constexpr std::size_t connect_clear_bytes = prefix_bytes + 2 + sizeof(Cookie) + sizeof(KeyBytes);
constexpr std::size_t answer_clear_bytes = prefix_bytes + sizeof(KeyBytes);

static_assert(magic.front() < first_shard_byte);
static_assert(prefix_bytes + 1 + Close::text_bytes_max <= Hello::bytes_min);

Bytes prefix(Kind kind, const Nonce& nonce) {
    Bytes bytes;
    append_bytes(bytes, bytes_of(magic));
    bytes.push_back(static_cast<std::uint8_t>(kind));
    append_bytes(bytes, nonce);
    return bytes;
}

/// At the nonce of a datagram of this kind; for any other, a reader that overruns.
FieldReader reader_of(Kind kind, ByteView datagram) {
    const bool matches = nonce_of(datagram) && datagram[magic.size()] == static_cast<std::uint8_t>(kind);
    return FieldReader{matches ? datagram.subspan(magic.size() + 1) : ByteView{}};
}

template <class Value>
std::optional<Value> if_whole(const FieldReader& reader, Value value) {
    return reader.overran() ? std::nullopt : std::optional{std::move(value)};
}

// Each key below seals one message only, so the counter is always 0.

/// `crypto_kx` binds the X25519 key, which two Ed25519 keys share; this binds the one that was meant.
KeyBytes connect_key(const KeysEachWay& with_server_key, const PublicKey& server) {
    return keyed_hash(with_server_key.up, {bytes_of("kartstep 1 connect"), server.bytes});
}

/// Needs both exchanges: that with the server's key proves who answers, and that of the two ephemeral keys
/// keeps the traffic secret should the server's key be stolen later.
class KeySchedule {
public:
    KeySchedule(const Opening& opening, ByteView answer, const KeysEachWay& ephemeral)
        : root_{keyed_hash(opening.secret, {bytes_of("kartstep 1 session"), ephemeral.up, ephemeral.down,
                                            opening.connect, answer.first(answer_clear_bytes)})} {}

    [[nodiscard]] KeyBytes answer_key() const { return key("answer"); }
    [[nodiscard]] KeysEachWay packet_keys() const { return {key("up"), key("down")}; }

private:
    [[nodiscard]] KeyBytes key(std::string_view use) const { return keyed_hash(root_, {bytes_of(use)}); }

    KeyBytes root_;
};

}  // namespace

std::optional<Nonce> nonce_of(ByteView datagram) {
    if (datagram.size() < prefix_bytes || datagram.size() > datagram_bytes_max ||
        !text_of(datagram).starts_with(magic)) {
        return std::nullopt;
    }
    return FieldReader{datagram.subspan(magic.size() + 1)}.array<sizeof(Nonce)>();
}

Bytes encode(const Hello& hello) {
    Bytes bytes = prefix(Kind::hello, hello.nonce);
    append_little_endian(bytes, hello.protocol.min, 2);
    append_little_endian(bytes, hello.protocol.max, 2);
    bytes.resize(Hello::bytes_min);
    return bytes;
}

std::optional<Hello> decode_hello(ByteView datagram) {
    FieldReader reader = reader_of(Kind::hello, datagram);
    const Hello hello{reader.array<sizeof(Nonce)>(),
                      {reader.integer<std::uint16_t>(), reader.integer<std::uint16_t>()}};
    return datagram.size() < Hello::bytes_min ? std::nullopt : if_whole(reader, hello);
}

Bytes encode(const Refusal& refusal) {
    Bytes bytes = prefix(Kind::refusal, refusal.nonce);
    bytes.push_back(static_cast<std::uint8_t>(refusal.close.reason));
    append_bytes(bytes, bytes_of(cut_for_sending(refusal.close.text)));
    return bytes;
}

std::optional<Refusal> decode_refusal(ByteView datagram) {
    FieldReader reader = reader_of(Kind::refusal, datagram);
    Refusal refusal{reader.array<sizeof(Nonce)>(),
                    {reader.integer<CloseReason>(), std::string{cut_for_sending(text_of(reader.rest()))}}};
    return if_whole(reader, std::move(refusal));
}

Bytes encode(const Challenge& challenge) {
    Bytes bytes = prefix(Kind::challenge, challenge.nonce);
    append_little_endian(bytes, challenge.protocol, 2);
    append_bytes(bytes, challenge.cookie);
    append_bytes(bytes, challenge.server.bytes);
    return bytes;
}

std::optional<Challenge> decode_challenge(ByteView datagram) {
    FieldReader reader = reader_of(Kind::challenge, datagram);
    const Challenge challenge{reader.array<sizeof(Nonce)>(),
                              reader.integer<std::uint16_t>(),
                              reader.array<sizeof(Cookie)>(),
                              {reader.array<sizeof(KeyBytes)>()}};
    return if_whole(reader, challenge);
}

std::optional<ConnectHeader> decode_connect_header(ByteView datagram) {
    FieldReader reader = reader_of(Kind::connect, datagram);
    const Nonce nonce = reader.array<sizeof(Nonce)>();
    if (reader.integer<std::uint16_t>() != protocol_version) {
        return std::nullopt;
    }
    const ConnectHeader header{nonce, reader.array<sizeof(Cookie)>(), reader.array<sizeof(KeyBytes)>()};
    return if_whole(reader, header);
}

std::optional<Opening> seal_connect(const Challenge& challenge, const ExchangeKey& ephemeral,
                                    ByteView credentials) {
    const std::optional<KeyBytes> server = exchange_half_of(challenge.server);
    const std::optional<KeysEachWay> keys = server ? exchange_as_client(ephemeral, *server) : std::nullopt;
    if (!keys) {
        return std::nullopt;
    }
    Bytes bytes = prefix(Kind::connect, challenge.nonce);
    append_little_endian(bytes, challenge.protocol, 2);
    append_bytes(bytes, challenge.cookie);
    append_bytes(bytes, ephemeral.public_half);
    append_bytes(bytes, credentials);
    seal(bytes, connect_clear_bytes, connect_key(*keys, challenge.server), 0);
    return Opening{std::move(bytes), keys->down};
}

std::optional<OpenedConnect> open_connect(ByteView datagram, const PublicKey& server,
                                          const ExchangeKey& own) {
    const std::optional<ConnectHeader> header = decode_connect_header(datagram);
    const std::optional<KeysEachWay> keys =
        header ? exchange_as_server(own, header->ephemeral) : std::nullopt;
    if (!keys) {
        return std::nullopt;
    }
    std::optional<Bytes> credentials = unseal(datagram, connect_clear_bytes, connect_key(*keys, server), 0);
    if (!credentials) {
        return std::nullopt;
    }
    return OpenedConnect{{{datagram.begin(), datagram.end()}, keys->down}, *std::move(credentials)};
}

Answer seal_answer(const Opening& opening, ByteView decision, SecretRandom& random) {
    const ConnectHeader header = decode_connect_header(opening.connect).value();
    ExchangeKey ephemeral = ExchangeKey::generate(random);
    Bytes bytes = prefix(Kind::answer, header.nonce);
    append_bytes(bytes, ephemeral.public_half);
    // An exchange fails only for a key of small order, with which the Connect would not have opened.
    const KeySchedule schedule{opening, bytes, exchange_as_server(ephemeral, header.ephemeral).value()};
    wipe(ephemeral.secret_half);
    append_bytes(bytes, decision);
    seal(bytes, answer_clear_bytes, schedule.answer_key(), 0);
    return {std::move(bytes), schedule.packet_keys()};
}

std::optional<Answer> open_answer(ByteView datagram, const Opening& opening, const ExchangeKey& ephemeral) {
    FieldReader reader = reader_of(Kind::answer, datagram);
    static_cast<void>(reader.bytes(sizeof(Nonce)));
    const KeyBytes server = reader.array<sizeof(KeyBytes)>();
    const auto keys = reader.overran() ? std::nullopt : exchange_as_client(ephemeral, server);
    if (!keys) {
        return std::nullopt;
    }
    const KeySchedule schedule{opening, datagram, *keys};
    std::optional<Bytes> decision = unseal(datagram, answer_clear_bytes, schedule.answer_key(), 0);
    return decision ? std::optional{Answer{*std::move(decision), schedule.packet_keys()}} : std::nullopt;
}

}  // namespace kartstep::handshake
