#include "server/fleet/server_offer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "server/fleet/server_status.hpp"
#include "server/host/admin_json.hpp"

namespace kartstep {
namespace {

constexpr const char* servers_group = "servers";
/// A place in the group is good for this many requests, and is renewed after a quarter of them, so that a
/// server that hangs can swallow no more. Pings will not do: nats-server 2.9 sends none while it has requests
/// to send.
constexpr int requests_per_place = 64;
/// The broker lists a request's takers before it delivers. If the old place ends in between, and the list was
/// made before the new one began, the asker is told that nobody listens.
constexpr Milliseconds place_overlap{20};
constexpr Milliseconds offer_turn_period{100};
constexpr Milliseconds relay_time_max{4000};
constexpr std::size_t relay_threads = 4;
constexpr std::size_t waiting_relays_max = 4096;

std::string refusal_text(std::string_view code, std::string_view message) {
    return Json{}.set("error", code).set("message", message).text();
}

bool another_server_may_grant(OperationError::Code code) {
    using enum OperationError::Code;
    // The rest are this server's troubles, even `not_found`: a drain closed the room before it had tokens.
    return code != bad_request && code != id_taken && code != open_server;
}

bool awaits_first_race(const RoomStatus& room) {
    return !room.quick_match && !room.is_private && room.race == 1 &&
           (room.phase == RoomPhase::lobby || room.phase == RoomPhase::loading);
}

}  // namespace

std::string rooms_subject(const std::string& pool) {
    if (!is_room_id(pool)) {
        throw OptionError{"pool", fmt::format("must be 1 to {} of A-Z a-z 0-9 _ -", room_id_bytes_max)};
    }
    return "rooms." + pool;
}

std::string no_space_text(const std::string& pool) {
    return refusal_text("server_full", fmt::format("no server of the pool '{}' has space", pool));
}

RoomOffer::RoomOffer(Settings settings, Broker& broker, Host& host, const Catalog& catalog,
                     const ResultPublisher& publisher, Log& log)
    : settings_{std::move(settings)},
      subject_{rooms_subject(settings_.pool)},
      broker_{&broker},
      host_{&host},
      catalog_{&catalog},
      publisher_{&publisher},
      log_{&log},
      relays_{relay_threads, waiting_relays_max},
      status_{broker, status_subject, [this](const BrokerMessage&) { return status(); }},
      control_{broker, rooms_subject(host.run_id()),
               [this](const BrokerMessage& request) { return control(text_of(request.data)); }},
      thread_{{}, [this](const std::stop_token& stop) { run(stop); }} {}

FleetStatistics RoomOffer::statistics() const {
    const bool connected = broker_->connected();
    return {connected, connected && in_group_,           granted_, passed_on_,
            refused_,  publisher_->outbox().statistics()};
}

void RoomOffer::run(const std::stop_token& stop) {
    // It throws if the broker is away or a shard is stalled, which `log_changes` reports.
    Thread::repeat(stop, offer_turn_period, [this] { take_turn(); });
    leave_group();
}

void RoomOffer::take_turn() {
    const bool withdrawn = withdrawn_;
    if (state() != offering) {
        leave_group();
    } else if (requests_ ? requests_taken_ >= requests_per_place / 4 : real_time() >= rejoin_at_) {
        renew_place();
    }
    log_changes();
    if (requests_) {
        // Nobody would learn of a room that was asked for without a reply subject.
        if (const std::optional<BrokerMessage> request = next_request(); request && !request->reply.empty()) {
            answer(*request);
        }
        return;
    }
    if (withdrawn && !settled_) {
        settled_ = std::ranges::none_of(host_->rooms(), awaits_first_race);
    }
    std::this_thread::sleep_for(offer_turn_period);
}

void RoomOffer::log_changes() {
    if (const bool connected = broker_->connected();
        std::exchange(logged_connection_, connected) != connected) {
        if (connected) {
            log_->info("nats_connected", {{"broker", broker_->address()}});
        } else {
            log_->warning("nats_away", {{"broker", broker_->address()}});
        }
    }
    if (const std::string_view now = state(); std::exchange(logged_state_, now) != now) {
        log_->info("offer_changed", {{"state", now}, {"pool", settings_.pool}});
    }
}

void RoomOffer::renew_place() {
    // The new one first, so that there is no moment without one.
    std::unique_ptr<Subscription> fresh = broker_->subscribe(subject_, servers_group);
    fresh->limit(requests_per_place);
    if (requests_) {
        std::this_thread::sleep_for(place_overlap);
    }
    end_subscription(std::exchange(requests_, std::move(fresh)));
    requests_taken_ = 0;
    in_group_ = true;
}

void RoomOffer::leave_group() {
    if (!requests_) {
        return;
    }
    end_subscription(std::move(requests_));
    in_group_ = false;
    // Not at once, or it could be handed the requests that it passes on.
    rejoin_at_ = real_time() + offer_turn_period;
    for (const BrokerMessage& request : std::exchange(waiting_, {})) {
        if (!request.reply.empty()) {
            pass_on(request);
        }
    }
}

void RoomOffer::end_subscription(std::unique_ptr<Subscription> subscription) {
    if (subscription) {
        std::ranges::move(subscription->leave(), std::back_inserter(waiting_));
    }
}

std::optional<BrokerMessage> RoomOffer::next_request() {
    if (waiting_.empty()) {
        std::optional<BrokerMessage> request = requests_->next(offer_turn_period);
        requests_taken_ += request ? 1 : 0;
        return request;
    }
    BrokerMessage request = std::move(waiting_.front());
    waiting_.pop_front();
    return request;
}

void RoomOffer::answer(const BrokerMessage& request) {
    try {
        if (state() == offering) {
            const std::string room = grant(text_of(request.data));
            ++granted_;
            reply(request, room);
            return;
        }
    } catch (const OperationError& error) {
        if (!another_server_may_grant(error.code())) {
            ++refused_;
            reply(request, refusal_text(error.code_name(), error.what()));
            return;
        }
    } catch (const std::exception& error) {
        ++refused_;
        reply(request, refusal_text("internal", error.what()));
        return;
    }
    leave_group();
    pass_on(request);
}

std::string RoomOffer::grant(std::string_view request) {
    MatchRequest match = read_match_request(request, *catalog_, real_wall_time());
    if (!match.tokens.empty() && !host_->needs_tokens()) {
        throw OperationError{OperationError::Code::open_server,
                             "the server has no token key (`token_key`), so leave out 'players'"};
    }
    const RoomStatus room = host_->create_room(std::move(match.room));
    Json players = Json::array();
    for (Token& token : match.tokens) {
        token.room = room.id;
        Json player;
        player.set("player_id", token.player)
            .set("token", host_->issue_token(token))
            .set("expires_at_s", std::int64_t{token.expires.time_since_epoch().count()});
        players.push(std::move(player));
    }
    return room_json(room)
        .set("address", settings_.address)
        .set("server_key", to_text(host_->public_key()))
        .set("run_id", host_->run_id())
        .set("players", std::move(players))
        .text();
}

std::string RoomOffer::control(std::string_view request) const {
    try {
        const auto [room, starts] = read_race_control(request);
        return room_json(starts ? host_->start_race(room) : host_->end_race(room)).text();
    } catch (const OperationError& error) {
        return refusal_text(error.code_name(), error.what());
    }
}

// As a request of its own, since only the asker hears from the broker that nobody is left.
void RoomOffer::pass_on(const BrokerMessage& request) {
    ++passed_on_;
    const auto relay = [this, request, deadline = real_time() + relay_time_max] {
        std::string text = refusal_text("busy", "the request was passed on, and no server answered in time");
        try {
            if (const auto left = std::chrono::ceil<Milliseconds>(deadline - real_time()); left.count() > 0) {
                const std::optional<Bytes> answer = broker_->request(subject_, request.data, left);
                text = answer ? std::string{text_of(*answer)} : no_space_text(settings_.pool);
            }
        } catch (const BrokerError& error) {
            text = refusal_text("busy", error.what());
        }
        reply(request, text);
    };
    if (!relays_.offer(relay)) {
        reply(request, refusal_text("busy", "too many requests wait to be passed on"));
    }
}

void RoomOffer::reply(const BrokerMessage& request, const std::string& text) const {
    try {
        broker_->reply(request, bytes_of(text));
    } catch (const BrokerError& error) {
        // The matchmaker asks again, and a room that nobody enters closes by itself.
        log_->warning("reply_lost", {{"cause", error.what()}});
    }
}

std::string_view RoomOffer::state() const {
    if (withdrawn_ || host_->is_draining()) {
        return "draining";
    }
    if (!host_->is_healthy() || !publisher_->can_publish()) {
        return "unhealthy";
    }
    return host_->has_space() && !publisher_->outbox().is_nearly_full() ? offering : "full";
}

std::string RoomOffer::status() const {
    namespace key = server_status;
    const Occupancy occupancy = host_->occupancy();
    const OutboxStatistics outbox = publisher_->outbox().statistics();
    return Json{}
        .set(key::kind, "server")
        .set(key::version, KARTSTEP_VERSION)
        .set(key::run_id, host_->run_id())
        .set(key::address, settings_.address)
        .set(key::pool, settings_.pool)
        .set(key::state, state())
        .set(key::rooms, occupancy.rooms)
        .set(key::rooms_max, occupancy.rooms_max)
        .set(key::connections, occupancy.connections)
        .set(key::outbox_results, outbox.results)
        .set(key::outbox_bytes, outbox.bytes)
        .text();
}

}  // namespace kartstep
