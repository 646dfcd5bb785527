#pragma once

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/server/fleet/processes.hpp"
#include "tests/server/host/live.hpp"

// Real room servers around a real broker.

namespace kartstep::test {

using Object = nlohmann::json;

inline const std::string one_player = R"({"players": [{"player_id": "p-1", "name": "Red"}]})";

inline std::vector<Object> objects_in(const std::string& text) {
    std::vector<Object> objects;
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
        objects.push_back(Object::parse(line));
    }
    return objects;
}

inline std::string small_result(const std::string& race_id) {
    return Object{{"race_id", race_id}, {"track_hash", std::string(64, 'a')}}.dump();
}

/// The example, but for the lines about this machine.
inline std::string example_broker_configuration() {
    std::string kept = "SERVER_PASSWORD: s\nBACKEND_PASSWORD: b\nWORKER_PASSWORD: w\nADMIN_PASSWORD: a\n";
    std::istringstream lines{file_text(source_path("examples/deployment/nats-server.conf"))};
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("listen") && !line.starts_with("tls") && !line.starts_with("jetstream")) {
            kept += line + '\n';
        }
    }
    return kept;
}

/// A server whose races last a second of their own time, and wait for their players' inputs.
struct RoomServer : Process {
    RoomServer(const std::string& url, const TemporaryFolder& folder, const std::string& name,
               const Arguments& more = {})
        : Process{kartstep_with({"serve",        "--json",
                                 "--listen",     "127.0.0.1:0",
                                 "--karts",      "2",
                                 "--time-limit", "1",
                                 "--strict",     "--strict-timeout",
                                 "60000",        "--no-quick-match",
                                 "--nats",       url,
                                 "--key",        folder / "server.key",
                                 "--token-key",  folder / "token.key",
                                 "--outbox",     folder / name}) +
                  more} {
        BOOST_REQUIRE_MESSAGE(in_time([&] { return has(out(), "\n") || !running(); }) && running(), err());
        address = objects_in(out()).at(0).at("listening");
    }

    std::string address;
};

/// A player who holds up its race until told to finish it.
struct HeldPlayer {
    explicit HeldPlayer(const Object& room) : guests{resolve(room.at("address").get<std::string>()).front()} {
        guest = &guests.add({.token = room.at("players").at(0).at("token")});
        guest->driving = false;
        BOOST_REQUIRE_MESSAGE(guests.run_until([&] { return guest->racing(); }), guest->close_name());
    }

    void finish() {
        guest->driving = true;
        BOOST_REQUIRE(guests.run_until_closed());
    }

    Guests guests;
    Guest* guest = nullptr;
};

struct RoomFleet {
    explicit RoomFleet(const std::string& configuration = {}, const std::string& login = {})
        : nats{configuration}, url{"nats://" + login + "127.0.0.1:" + nats.port()} {
        SecretRandom random = SecretRandom::system();
        write_key_file(folder / "server.key", ServerKey::generate(random));
        write_key_file(folder / "token.key", TokenKey::generate(random));
    }

    /// Null if no server listens.
    [[nodiscard]] Object ask(const std::string& request = one_player, const std::string& pool = "default",
                             Milliseconds timeout = std::chrono::seconds{60}) const {
        const auto answer =
            connect_broker({.url = url}, "test")->request("rooms." + pool, bytes_of(request), timeout);
        return answer ? Object::parse(text_of(*answer)) : Object{};
    }

    /// Asks until that server has joined its pool and answers.
    [[nodiscard]] Object room_on(const RoomServer& server, const std::string& request = one_player) const {
        Object room;
        BOOST_REQUIRE_MESSAGE(in_time([&] {
                                  room = ask(request);
                                  return room.contains("address") && room.at("address") == server.address;
                              }),
                              room.dump());
        return room;
    }

    [[nodiscard]] std::vector<Object> results(const Arguments& more = {}) const {
        const Process reader{
            kartstep_with({"fleet", "results", "--nats", url, "--replays", folder / "saved"}) + more};
        BOOST_TEST(reader.status() == 0, reader.err());
        return objects_in(reader.out());
    }

    void check_saved_replays_verify(std::size_t count) const {
        const Process verify{kartstep_with({"verify", "--json", folder / "saved"})};
        BOOST_TEST(verify.status() == 0, verify.out() << verify.err());
        const auto reproduced = [](const Object& line) { return line.value("verdict", "") == "reproduced"; };
        BOOST_TEST(std::cmp_equal(std::ranges::count_if(objects_in(verify.out()), reproduced), count));
    }

    [[nodiscard]] std::ptrdiff_t files_in(const std::string& name, const std::string& extension) const {
        return std::ranges::count_if(std::filesystem::recursive_directory_iterator{folder / name},
                                     [&](const auto& file) { return file.path().extension() == extension; });
    }

    TemporaryFolder folder;
    NatsServer nats;
    std::string url;
};

}  // namespace kartstep::test
