#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "report/race_report.hpp"
#include "server/host/cup_report.hpp"
#include "tools/cli/link_options.hpp"
#include "tools/cli/race_options.hpp"
#include "tools/cli/stop_signals.hpp"
#include "tools/commands.hpp"
#include "tools/online/net_support.hpp"
#include "tools/online/network_report.hpp"

namespace kartstep {
namespace {

constexpr const char* token_variable = "KARTSTEP_TOKEN";
constexpr std::size_t credential_file_bytes_max = 4096;

struct JoinRequest {
    std::string server;
    std::optional<std::string> token;
    std::optional<std::string> token_file;
    std::optional<std::string> server_key;
    std::optional<std::string> seat_file;
    std::optional<std::string> desync_dump;
    std::optional<std::string> room;
    int seats = 1;
    bool spectate = false;
    std::vector<std::string> vehicles;
    int team = 0;
    std::vector<std::string> votes;
    bool open = false;
    std::vector<std::string> room_options;
    int start_at = 0;
    std::uint64_t races = 0;
    std::string bot = "expert";
    std::string name = "guest";
    LinkOptions link;
    bool json = false;
};

/// A token's text, and where it came from.
struct GivenToken {
    std::string source;
    std::string text;
};

std::optional<GivenToken> given_token(const JoinRequest& request) {
    if (request.token && request.token_file) {
        throw InputError{"--token-file", "cannot be used with --token"};
    }
    if (request.token) {
        return GivenToken{"--token", *request.token};
    }
    if (request.token_file) {
        return GivenToken{*request.token_file,
                          std::string{text_of(read_file(*request.token_file, credential_file_bytes_max))}};
    }
    const char* const text = std::getenv(token_variable);
    return text != nullptr && *text != '\0' ? std::optional{GivenToken{token_variable, text}} : std::nullopt;
}

/// The ticket in the file, if there is one yet. A file that holds anything else is refused, not overwritten.
std::optional<SeatTicket> saved_ticket(const std::filesystem::path& path) {
    check_writable(path.has_parent_path() ? path.parent_path() : ".");
    if (std::error_code unknown; !std::filesystem::exists(path, unknown)) {
        return std::nullopt;
    }
    const Bytes bytes = read_file(path, credential_file_bytes_max);
    if (bytes.empty()) {
        return std::nullopt;
    }
    return value_or_throw(parse_seat_ticket(text_of(bytes)), path.string());
}

ClientSettings join_settings(const JoinRequest& request) {
    ClientSettings settings = client_settings(request.name);
    if (const std::optional<Problem> problem = validate(settings)) {
        throw InputError{"--name", problem->message};
    }
    if (request.room && !is_room_id(*request.room)) {
        throw InputError{"--room", fmt::format("must be 1 to {} letters, digits, _ or -", room_id_bytes_max)};
    }
    if (request.spectate && (request.seats != 1 || !request.vehicles.empty() || request.seat_file ||
                             request.team != 0 || !request.votes.empty() || request.open)) {
        throw InputError{
            "--spectate",
            "cannot be used with --seats, --vehicle or --seat-file, nor --team, --vote or --open"};
    }
    if (request.open && request.room) {
        throw InputError{"--open", "cannot be used with --room"};
    }
    if (!request.open && !request.room_options.empty()) {
        throw InputError{"--room-option", "needs --open"};
    }
    settings.opens_room = request.open;
    settings.room_options = request.room_options;
    if (const std::optional<Problem> problem = validate(settings)) {
        throw InputError{"--room-option", problem->message};
    }
    if (request.team != 0) {
        settings.teams = {static_cast<std::uint8_t>(request.team)};
    }
    settings.votes = request.votes;
    settings.room = request.room.value_or("");
    settings.seats = static_cast<std::uint8_t>(request.spectate ? 0 : request.seats);
    settings.vehicles = request.vehicles;
    if (request.server_key) {
        settings.server_key = value_or_throw(parse_public_key(*request.server_key), "--server-key");
    }
    if (const std::optional<GivenToken> token = given_token(request)) {
        const Result<Bytes> bytes = token_bytes(token->text);
        if (const Result<Token> claims = bytes ? read_token_unverified(*bytes) : bytes.problem(); !claims) {
            throw InputError{token->source, claims.problem().message};
        }
        settings.token = token->text;
    }
    if (request.seat_file) {
        settings.ticket = saved_ticket(*request.seat_file);
        if (settings.ticket && request.room && settings.ticket->room != *request.room) {
            throw InputError{*request.seat_file,
                             fmt::format("holds a seat in room {}, not {}; delete it to join afresh",
                                         settings.ticket->room, *request.room)};
        }
    }
    return settings;
}

/// What the player can do about it, if anything.
std::string_view remedy_for(CloseReason reason, bool had_ticket) {
    switch (reason) {
        case CloseReason::timed_out:
            return "Check the address, and that UDP can get through.";
        case CloseReason::protocol_mismatch:
        case CloseReason::physics_mismatch:
            return "Use the release of Kartstep that the server runs.";
        case CloseReason::missing_rules:
            return "Use a build that has the same game as the server.";
        case CloseReason::bad_token:
            return "Get a token for this server, and give it with --token, --token-file or KARTSTEP_TOKEN.";
        case CloseReason::token_expired:
            return "Get a new token.";
        case CloseReason::wrong_server_key:
            return had_ticket
                       ? "The seat file is for another server: delete it to join afresh."
                       : "This is not the server that the token or --server-key names: check the address.";
        case CloseReason::no_such_room:
            return "Check --room; a room is gone once its races are over.";
        case CloseReason::room_full:
            return "Try another room, fewer --seats, or --spectate.";
        case CloseReason::replaced:
            return "Another client came with this seat's secret or token.";
        case CloseReason::already_seated:
            return "Leave out --room and --open.";
        case CloseReason::server_full:
        case CloseReason::overloaded:
        case CloseReason::rate_limited:
        case CloseReason::draining:
        case CloseReason::shutting_down:
            return "Try again later, or another server.";
        default:
            return "";
    }
}

/// One connection to a server, in which bots drive. It prints what happens.
class BotConnection {
public:
    BotConnection(const JoinRequest& request, const ClientSettings& settings)
        : request_{&request},
          had_ticket_{settings.ticket.has_value()},
          transport_{request.server, request.link.profile(), SecretRandom::system().next()},
          session_{real_time(), settings} {}

    void play(BotSkill skill) {
        const StopSignals signals;
        play_as_bot(session_, transport_, skill, signals.requested(), [this](const Notice& notice) {
            std::visit([this](const auto& which) { this->handle(which); }, notice);
        });
    }

    /// The ticket's seat no longer exists, so there is nothing to lose by joining afresh.
    [[nodiscard]] bool ticket_was_stale() const {
        const CloseReason reason = session_.closed()->reason;
        return had_ticket_ && !session_.membership() &&
               (reason == CloseReason::no_such_room || reason == CloseReason::bad_seat_secret);
    }

    [[nodiscard]] ExitStatus conclude() const {
        if (refused_choice_) {
            constexpr std::array<std::string_view, 3> flags{"--vehicle", "--team", "--vote"};
            throw InputError{flags.at(static_cast<std::size_t>(refused_choice_->setting)),
                             refused_choice_->problem.message};
        }
        const std::shared_ptr<const RaceResult>& result = session_.result();
        const bool saw_the_end = result && result->number == session_.race_number();
        if (const Close& close = *session_.closed(); !saw_the_end || close.reason != CloseReason::done) {
            fmt::print(stderr, "kartstep: {}: {} ({})\n", printable(request_->server), printable(close.text),
                       name_of(close.reason));
            if (const std::string_view remedy = remedy_for(close.reason, had_ticket_); !remedy.empty()) {
                fmt::print(stderr, "{}\n", remedy);
            }
        }
        if (saw_the_end && !result->another_race && ticket_saved_) {
            std::error_code ignored;  // A stale ticket does no harm.
            std::filesystem::remove(*request_->seat_file, ignored);
        }
        return saw_the_end && (result->stop_reason.empty() || result->was_ended) &&
                       session_.statistics().desyncs == 0
                   ? ExitStatus::success
                   : ExitStatus::check_failed;
    }

private:
    void handle(const notice::Joined& /*joined*/) {
        const Membership& membership = *session_.membership();
        fmt::print(stderr, "{} room {} of the server with key {}\n", had_ticket_ ? "back in" : "joined",
                   membership.room, to_text(*session_.server_key()));
        if (membership.is_private) {
            fmt::print(stderr, "it is private: others join with --room {}\n", membership.room);
        }
        if (!request_->seat_file || !membership.ticket) {
            return;
        }
        try {
            write_output(*request_->seat_file, seat_ticket_file,
                         bytes_of(to_text(*membership.ticket) + "\n"));
            ticket_saved_ = true;
        } catch (const InputError& error) {
            warn({fmt::format("{}; racing on with no way back after a crash", error.what())});
        }
    }

    void handle(const notice::LobbyChanged& /*changed*/) {
        const message::Lobby& lobby = *session_.lobby();
        std::size_t taken = 0;
        for (const message::LobbyMember& member : lobby.members) {
            taken += member.vehicles.size();
        }
        std::string line =
            fmt::format("waiting for race {}: {} of {} seats taken", lobby.race, taken, lobby.seats);
        if (line != lobby_line_) {
            fmt::print(stderr, "{}\n", line);
            lobby_line_ = std::move(line);
        }
        // Bots are ready as soon as their choices are in, which the race must not start without.
        const auto has_chosen = [](const message::LobbyMember& member) {
            return member.ready || !member.connected;
        };
        if (request_->start_at != 0 && std::cmp_greater_equal(taken, request_->start_at) &&
            std::ranges::all_of(lobby.members, has_chosen)) {
            // It is refused unless this client is the host, which it may yet become.
            static_cast<void>(session_.start_race(real_time()));
        }
    }

    void handle(const notice::ChoiceRefused& refused) {
        refused_choice_ = refused;
        session_.leave(real_time());
    }

    void handle(const notice::Loaded& /*loaded*/) const {
        const Predictor& predictor = *session_.predictor();
        fmt::print(stderr, "{} on {}\n", role(predictor.karts(), "racing", "watching"),
                   printable(predictor.race().track().data().name));
    }

    void handle(const notice::RaceEvent& report) const {
        const Predictor& predictor = *session_.predictor();
        if (report.event.kind == EventKind::lap &&
            std::ranges::count(predictor.karts(), report.event.kart) != 0) {
            fmt::print(stderr, "kart {}: lap {} of {} done\n", report.event.kart, report.event.value,
                       predictor.race().setup().laps);
        }
    }

    void handle(const notice::Desynced& desynced) {
        fmt::print(stderr, "out of step with the server at tick {}\n", desynced.tick);
        if (!request_->desync_dump || dump_saved_) {
            return;
        }
        try {
            write_output(*request_->desync_dump, desync_dump_file,
                         encode_desync_dump(*desynced.dump, session_.info().race_id));
            dump_saved_ = true;
            fmt::print(stderr, "saved {}: give it to `kartstep replay diff` with the replay of race {}\n",
                       printable(*request_->desync_dump), printable(session_.info().race_id));
        } catch (const InputError& error) {
            warn({error.what()});
        }
    }

    static void handle(const notice::Restored& restored) {
        fmt::print(stderr, "restored from a snapshot of tick {}\n", restored.tick);
    }

    static void handle(const notice::GameMessage& /*message*/) {}
    static void handle(const notice::SeatingChanged& /*changed*/) {}

    void handle(const notice::Finished& finished) {
        if (!finished.result->stop_reason.empty()) {
            fmt::print(stderr, "the race was stopped: {}\n", printable(finished.result->stop_reason));
        }
        if (request_->json) {
            print_json(*finished.result);
        } else {
            print_text(*finished.result);
        }
        if (++races_ == request_->races) {
            session_.leave(real_time());
        }
    }

    static std::string role(std::span<const std::uint8_t> karts, std::string_view driving,
                            std::string_view watching) {
        return karts.empty() ? std::string{watching}
                             : fmt::format("{} kart{} {}", driving, karts.size() > 1 ? "s" : "",
                                           fmt::join(karts, ", "));
    }

    static double milliseconds(Duration duration) { return static_cast<double>(duration.count()) / 1000; }

    void print_json(const RaceResult& result) const {
        const ClientStatistics statistics = session_.statistics();
        Json karts = Json::array();
        for (const std::uint8_t kart : result.karts) {
            karts.push(kart);
        }
        Json json = race_json(result.race, result.state, result.times, result.info, result.seed_is_fixed);
        json.set("room", session_.membership()->room)
            .set("race_number", result.number)
            .set("kart", result.karts.empty() ? Json{} : Json{result.karts.front()})
            .set("own_karts", std::move(karts))
            .set("cup", cup_json(result.cup));
        set_prediction_keys(json, statistics);
        json.set("late_input_ratio", share(statistics.inputs_late, statistics.inputs_due))
            .set("round_trip_ms", milliseconds(statistics.round_trip))
            .set("loss_down_ratio", statistics.loss_down)
            .set("loss_up_ratio", statistics.loss_up)
            .set("input_margin_ms", milliseconds(statistics.input_margin))
            .print();
    }

    void print_text(const RaceResult& result) const {
        const ClientStatistics statistics = session_.statistics();
        fmt::print("{}{} at {:.0f} ms round trip and {:.0f}% loss: {:.2f}% of inputs late; {}\n",
                   race_text(result.race, result.state, result.info), role(result.karts, "Drove", "Watched"),
                   milliseconds(statistics.round_trip), 100 * statistics.loss_down,
                   100 * share(statistics.inputs_late, statistics.inputs_due), prediction_text(statistics));
        fmt::print("{}", cup_text(result.cup));
        std::fflush(stdout);
    }

    const JoinRequest* request_;
    bool had_ticket_;
    UdpTransport transport_;
    ClientSession session_;
    bool ticket_saved_ = false;
    bool dump_saved_ = false;
    std::string lobby_line_;
    std::optional<notice::ChoiceRefused> refused_choice_;
    std::uint64_t races_ = 0;
};

ExitStatus run_join(const JoinRequest& request) {
    const BotSkill skill = parse_bot_skill(request.bot);
    if (request.desync_dump) {
        check_output(*request.desync_dump, desync_dump_file);
    }
    for (ClientSettings settings = join_settings(request);; settings.ticket.reset()) {
        BotConnection connection{request, settings};
        connection.play(skill);
        if (!connection.ticket_was_stale()) {
            return connection.conclude();
        }
        fmt::print(stderr, "the seat in {} is gone; joining afresh\n", printable(*request.seat_file));
    }
}

}  // namespace

void add_join_command(const Options& program) {
    const auto request = std::make_shared<JoinRequest>();
    const Options options =
        program.subcommand("join", "Race on a server with a bot at the controls, or watch");
    options.text("server", request->server, "HOST:PORT, such as localhost:7777 or [::1]:7777");
    options.text("--token", request->token,
                 "For a server that needs one. Other users can see it in ps; they cannot see KARTSTEP_TOKEN "
                 "or --token-file");
    options.text("--token-file", request->token_file, "Read the token from this file");
    options.text("--server-key", request->server_key, "Refuse a server that has any other public key");
    options.text("--room", request->room, "The room's id; without it, a quick match");
    options.integer("--seats", request->seats, 1, static_cast<int>(seats_max), "Karts to drive");
    options.texts("--vehicle", request->vehicles,
                  "One that the room allows; repeat it to deal several round the seats");
    options.integer("--team", request->team, 0, static_cast<int>(teams_max),
                    "The team to ask for; 0 lets the room choose");
    options.texts("--vote", request->votes,
                  "A track to vote for; repeat it to say what to vote for once that has been raced");
    options.flag("--open", request->open, "Open a private room, and print its code");
    options.texts("--room-option", request->room_options,
                  "KEY=VALUE for that room, such as cup=meadow or laps=2; repeat it");
    options.integer("--start-at", request->start_at, 0, static_cast<int>(karts_max),
                    "As the host, start once this many seats are taken and ready; 0 waits for them all");
    options.flag("--spectate", request->spectate, "Watch, without a seat");
    options.text("--seat-file", request->seat_file,
                 "Keep the seat's secret here, and take the seat back if it is there already");
    options.text("--desync-dump", request->desync_dump,
                 "Save the first desync, if there is one, to this .ksd file for `replay diff`");
    options.integer("--races", request->races, "Leave after this many; 0 stays for all of the room's");
    options.text("--bot", request->bot, std::string{bot_skill_choices});
    options.text("--name", request->name, "Shown in the results");
    declare_link_options(options, request->link);
    options.flag("--json", request->json, "Print each race's results as one line of JSON");
    options.on_run([request] { return run_join(*request); });
}

}  // namespace kartstep
