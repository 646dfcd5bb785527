#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <list>
#include <thread>

#include "client/autopilot.hpp"
#include "codec/files.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "replay/verifier.hpp"
#include "server/host/host.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"

// Real threads, sockets and time. A test waits for what it expects, never for a fixed time.

namespace kartstep::test {

inline bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// Whether `condition` comes true before a slow machine would have got there.
inline bool eventually(const std::function<bool()>& condition) {
    for (const Instant deadline = real_time() + std::chrono::seconds{30}; real_time() < deadline;) {
        if (condition()) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::microseconds{200});
    }
    return false;
}

inline Verdict verdict_of(const std::filesystem::path& replay) {
    return verify_replay(bytes_of(file_text(replay)), [](const Digest& hash) { return *builtin_track(hash); })
        .verdict;
}

/// Two karts, and a race that ends by its time limit.
inline RoomSpec brief_room(std::uint32_t ticks, bool strict) {
    const LoadedTrack track = *builtin_track(default_track_name);
    const Setup setup{.track_hash = track.hash,
                      .countdown_ticks = 3,
                      .time_limit_ticks = ticks - 3,
                      .vehicles = {*builtin_vehicle(default_vehicle_name)},
                      .karts = {{0, 0}, {0, 1}}};
    static const auto arena = std::make_shared<const Arena>(track.track);
    return {.race = *Race::create(setup, track.track),
            .skills = {BotSkill::expert, BotSkill::expert},
            .arena = arena,
            .strict = strict,
            .strict_timeout = std::chrono::seconds{10}};
}

/// A log in a file.
class LogFile {
public:
    explicit LogFile(LogFormat format = LogFormat::text, LogLevel level = LogLevel::info)
        : log{{.descriptor = fileno(file_.get()), .format = format, .level = level}} {}

    [[nodiscard]] std::string text() const { return file_text(folder_ / "log"); }

private:
    TemporaryFolder folder_;
    std::shared_ptr<std::FILE> file_{std::fopen((folder_ / "log").c_str(), "w"),
                                     [](std::FILE* file) { std::fclose(file); }};

public:
    Log log;
};

inline HostSettings open_host(RoomSpec quick_match) {
    return {.gate = {.key = ServerKey{KeyBytes{1}}},
            .shard = {.quick_match = std::move(quick_match)},
            .listen = "127.0.0.1:0"};
}

/// A bot with a socket of its own.
struct Guest {
    Guest(const Address& to, ClientSettings settings)
        : server{to}, session{real_time(), std::move(settings)} {}

    void step() {
        while (const std::optional<Datagram> datagram = socket.receive()) {
            session.handle_datagram(real_time(), datagram->bytes);
        }
        session.handle_timeout(real_time());
        if (driving) {
            pilot.drive(real_time(), session);
        }
        while (const std::optional<Bytes> datagram = session.poll_datagram()) {
            if (before_sending) {
                before_sending(*datagram);
            }
            socket.send(server, *datagram);
        }
        while (session.poll_notice()) {
        }
    }

    [[nodiscard]] bool racing() const { return session.phase() == SessionPhase::racing; }
    [[nodiscard]] std::string close_name() const {
        return session.closed() ? std::string{name_of(session.closed()->reason)} : "open";
    }

    Address server;
    UdpSocket socket{resolve("127.0.0.1:0").front()};
    ClientSession session;
    Autopilot pilot{BotSkill::expert};
    bool driving = true;  ///< A strict room waits while it is false.
    std::function<void(const Bytes&)> before_sending;
};

class Guests {
public:
    explicit Guests(const Address& server) : server_{server} {}

    Guest& add(ClientSettings settings = {}) {
        settings.find_track = [](const Digest& hash) {
            const std::optional<LoadedTrack> builtin = builtin_track(hash);
            return builtin ? builtin->track : nullptr;
        };
        return all.emplace_back(server_, std::move(settings));
    }

    [[nodiscard]] bool run_until(const std::function<bool()>& condition) {
        return eventually([&] {
            std::ranges::for_each(all, &Guest::step);
            return condition();
        });
    }

    [[nodiscard]] bool run_until_closed() {
        return run_until([&] {
            return std::ranges::all_of(all,
                                       [](const Guest& guest) { return guest.session.closed().has_value(); });
        });
    }

    std::list<Guest> all;

private:
    Address server_;
};

}  // namespace kartstep::test
