#include "net/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "net/fields.hpp"

namespace kartstep {
namespace {

constexpr Duration gate_sweep_period = std::chrono::seconds{1};

Close protocol_refusal(VersionRange offered) {
    return version_refusal(CloseReason::protocol_mismatch, "the server uses protocol", protocol_version,
                           offered);
}

}  // namespace

Close version_refusal(CloseReason reason, std::string_view subject, int needed, VersionRange offered) {
    return {reason, fmt::format("{} version {} and the client has {} to {}: update the {}", subject, needed,
                                offered.min, offered.max, needed > offered.max ? "client" : "server")};
}

Gate::Gate(const GateSettings& settings, Placement placement, SecretRandom random, ExpiryWaiver waiver)
    : settings_{settings},
      placement_{std::move(placement)},
      waiver_{std::move(waiver)},
      random_{std::move(random)},
      exchange_key_{ExchangeKey::of(settings.key)},
      cookie_key_{random_.bytes<sizeof(KeyBytes)>()},
      cookie_epoch_{random_.next()},
      next_serial_{random_.next()},
      handshakes_{{}, settings.limits.handshakes} {
    if (settings.counters_wrap_after) {
        next_serial_ = std::uint64_t{0} - *settings.counters_wrap_after;
    }
}

void Gate::handle_datagram(Instant now, WallTime date, const Datagram& datagram) {
    if (const auto hello = handshake::decode_hello(datagram.bytes)) {
        handle_hello(now, datagram, *hello);
    } else if (const auto header = handshake::decode_connect_header(datagram.bytes)) {
        handle_connect(now, date, datagram, *header);
    } else {
        ++statistics_.malformed;
    }
}

void Gate::reply(const Datagram& to, Bytes bytes) {
    outbox_.push_back({to.peer, std::move(bytes), to.local});
}

void Gate::handle_hello(Instant now, const Datagram& datagram, const handshake::Hello& hello) {
    if (!hello.protocol.contains(protocol_version)) {
        ++statistics_.version_mismatch;
        reply(datagram, encode(handshake::Refusal{hello.nonce, protocol_refusal(hello.protocol)}));
        return;
    }
    ++statistics_.hellos;
    reply(datagram,
          encode(handshake::Challenge{.nonce = hello.nonce,
                                      .cookie = cookie(cookie_time(now), datagram.peer, hello.nonce),
                                      .server = public_key()}));
}

std::uint64_t Gate::cookie_time(Instant now) const {
    return cookie_epoch_ + static_cast<std::uint64_t>(now.time_since_epoch().count());
}

handshake::Cookie Gate::cookie(std::uint64_t time, const Address& peer, const handshake::Nonce& nonce) const {
    Bytes fields;
    fields.reserve(sizeof(handshake::Cookie));
    append_little_endian(fields, time, sizeof time);
    append_little_endian(fields, peer.scope, sizeof peer.scope);
    append_little_endian(fields, peer.port, sizeof peer.port);
    append_little_endian(fields, peer.ipv6 ? 1 : 0, 1);
    const KeyBytes mac = keyed_hash(cookie_key_, {fields, peer.ip, nonce});

    handshake::Cookie result{};
    std::copy_n(fields.begin(), sizeof time, result.begin());
    std::copy_n(mac.begin(), result.size() - sizeof time, result.begin() + sizeof time);
    return result;
}

void Gate::handle_connect(Instant now, WallTime date, const Datagram& datagram,
                          const handshake::ConnectHeader& header) {
    const auto made_at = FieldReader{header.cookie}.integer<std::uint64_t>();
    if (cookie_time(now) - made_at >= static_cast<std::uint64_t>(cookie_lifetime.count()) ||
        !same_secret(header.cookie, cookie(made_at, datagram.peer, header.nonce))) {
        ++statistics_.bad_cookie;
        return;
    }
    // The address is proven, and may now cost memory and key exchanges.
    const KeyBytes digest = keyed_hash(cookie_key_, {datagram.bytes});
    if (const auto known = answers_.find(digest); known != answers_.end()) {
        ++statistics_.repeated;
        reply(datagram, known->second.bytes);
        return;
    }
    if (!allow_handshake(now, datagram.peer)) {
        ++statistics_.rate_limited;
        reply(datagram,
              encode(handshake::Refusal{
                  header.nonce, {CloseReason::rate_limited, "too many are connecting; try again soon"}}));
        return;
    }
    const auto opened = handshake::open_connect(datagram.bytes, public_key(), exchange_key_);
    const auto credentials = opened ? decode_credentials(opened->credentials) : std::nullopt;
    if (!opened || !credentials) {
        ++(opened ? statistics_.malformed : statistics_.forged);
        return;
    }
    Admission admission{.applicant = {.peer = datagram.peer,
                                      .local = datagram.local,
                                      .request = {credentials->request.begin(), credentials->request.end()},
                                      .physics = credentials->physics,
                                      .is_exempt = is_exempt(datagram.peer)}};
    const std::optional<Close> refusal = judge(date, *credentials, admission);
    handshake::Answer answer = handshake::seal_answer(
        opened->opening, encode(Decision{admission.terms.id, admission.terms.first_counter, refusal}),
        random_);
    if (!refusal) {
        admission.terms.send_key = answer.keys.down;
        admission.terms.receive_key = answer.keys.up;
        admissions_.push_back(std::move(admission));
    }
    reply(datagram, answer.bytes);
    // Until the cookie has expired, so that a recorded Connect is never judged again.
    answers_.emplace(digest, KeptAnswer{std::move(answer.bytes), now + cookie_lifetime});
}

bool Gate::is_exempt(const Address& peer) const {
    const auto is_peer = [&](const Address& gateway) {
        return gateway.ipv6 == peer.ipv6 && gateway.ip == peer.ip && gateway.scope == peer.scope;
    };
    return (settings_.limits.exempt_loopback && is_loopback(peer)) ||
           std::ranges::any_of(settings_.limits.gateways, is_peer);
}

bool Gate::allow_handshake(Instant now, const Address& peer) {
    if (is_exempt(peer)) {
        return handshakes_.allow(now);
    }
    // An address that is over its own limit must not use up the total, and one that the total turns away
    // must not take memory.
    const Address address = subscriber_of(peer);
    if (const auto known = addresses_.find(address); known != addresses_.end()) {
        return known->second.handshakes.allow(now) && handshakes_.allow(now);
    }
    if (!handshakes_.allow(now)) {
        return false;
    }
    const KnownAddress fresh{{now, settings_.limits.handshakes_per_address},
                             std::make_shared<const Address>(address)};
    return addresses_.emplace(address, fresh).first->second.handshakes.allow(now);
}

std::optional<Close> Gate::judge(WallTime date, const Credentials& credentials, Admission& admission) {
    if (!credentials.protocol.contains(protocol_version)) {
        ++statistics_.version_mismatch;
        return protocol_refusal(credentials.protocol);
    }
    constexpr VersionRange any_version{1, UINT16_MAX};
    if (any_version.contains(settings_.physics_version) &&
        !credentials.physics.contains(settings_.physics_version)) {
        ++statistics_.version_mismatch;
        return version_refusal(CloseReason::physics_mismatch, "the server uses physics",
                               settings_.physics_version, credentials.physics);
    }
    if (std::optional<Close> refusal = check_token(date, credentials.token, admission.applicant)) {
        ++statistics_.bad_token;
        return refusal;
    }
    // A gateway may share its /64 with an address that is limited.
    if (const auto known = addresses_.find(subscriber_of(admission.applicant.peer));
        known != addresses_.end() && !admission.applicant.is_exempt) {
        if (known->second.connections() >= settings_.limits.connections_per_address_max) {
            ++statistics_.rate_limited;
            return Close{CloseReason::rate_limited, "too many players are connected from this address"};
        }
        admission.lease = known->second.lease;
    }
    const std::variant<std::size_t, Close> place = placement_(admission.applicant);
    if (const auto* const refusal = std::get_if<Close>(&place)) {
        ++statistics_.not_placed;
        return *refusal;
    }
    ++statistics_.admitted;
    admission.shard = std::get<std::size_t>(place);
    assert(admission.shard < shards_max);
    admission.terms.id = connection_id(admission.shard, next_serial_++);
    admission.terms.first_counter = std::uint32_t{0} - settings_.counters_wrap_after.value_or(0);
    return std::nullopt;
}

std::optional<Close> Gate::check_token(WallTime date, ByteView bytes, Applicant& applicant) const {
    if (!settings_.token_key) {
        // Ignoring it would put the player in a room other than the one that it names.
        return bytes.empty()
                   ? std::nullopt
                   : std::optional{Close{CloseReason::bad_token,
                                         "this server is open and takes no tokens; join without one"}};
    }
    if (bytes.empty()) {
        return Close{CloseReason::bad_token, "this server admits only players who have a token"};
    }
    const Result<Token> token = verify_token(bytes, *settings_.token_key);
    if (!token) {
        return Close{CloseReason::bad_token, token.problem().message};
    }
    if (token->server != public_key()) {
        return Close{CloseReason::bad_token, "the token is for another server"};
    }
    applicant.token = *token;
    if (date >= token->expires && !(waiver_ && waiver_(applicant))) {
        return Close{CloseReason::token_expired,
                     fmt::format("the token expired {} s ago by the server's clock; get a new one",
                                 (date - token->expires).count())};
    }
    return std::nullopt;
}

void Gate::handle_timeout(Instant now) {
    if (now < next_sweep_) {
        return;
    }
    next_sweep_ = now + gate_sweep_period;
    std::erase_if(answers_, [&](const auto& entry) { return now >= entry.second.until; });
    std::erase_if(addresses_, [&](const auto& entry) {
        return entry.second.connections() == 0 && entry.second.handshakes.full(now);
    });
}

}  // namespace kartstep
