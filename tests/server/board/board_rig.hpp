#pragma once

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "server/board/board.hpp"
#include "tests/leaderboard/drivers.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {

/// A board's folder with the category `lap`, and a server that it trusts.
struct BoardFolder {
    BoardFolder() { add({.name = "lap"}, lap.race()); }

    void add(const CategoryChoice& choice, const Race& race) const {
        BoardStore{path, BoardStore::IfAbsent::create}.write([&](Database& database) {
            add_category(database, category_for(choice, race, false), race.track());
        });
    }

    [[nodiscard]] std::string token(const std::string& player, bool is_moderator = false) const {
        return *mint_board_token({{player, player + "'s name", {}}, is_moderator},
                                 real_wall_time() + std::chrono::hours{1}, board_token_key(path));
    }

    /// As that server would record it, later than the last.
    [[nodiscard]] Bytes served(const std::string& player, const Inputs& inputs) {
        ++races;
        return lap.replay(inputs, {{std::to_string(races), {{player, player, {}}}}, races, RoomKind::token},
                          server_key);
    }
    [[nodiscard]] Bytes served(const std::string& player) { return served(player, lap.next_lap(seed)); }

    TemporaryFolder scratch;
    std::filesystem::path path = scratch / "board";
    SoloLap lap;
    ServerKey server_key{KeyBytes{7}};
    std::uint64_t seed = 0;
    std::int64_t races = 0;
};

/// A board in this process, and a visitor to it.
struct BoardRig : BoardFolder {
    BoardRig() { restart(); }

    void restart(BoardSettings settings = {}) {
        settings.folder = path;
        settings.intake.trusted.push_back(server_key.public_key());
        board.emplace(std::move(settings), log);
    }

    [[nodiscard]] HttpResponse send(const std::string& target, const std::string& bearer = "",
                                    const std::string& body = "") const {
        return HttpClient{board->url(), bearer}.send(body.empty() ? "GET" : "POST", target, body);
    }
    /// The answer, which must have that status.
    nlohmann::json call(int status, const std::string& target, const std::string& bearer = "",
                        const std::string& body = "") const {
        const HttpResponse answer = send(target, bearer, body);
        BOOST_TEST_REQUIRE(answer.status == status, target << ": " << answer.status << ' ' << answer.body);
        return nlohmann::json::parse(answer.body);
    }
    [[nodiscard]] nlohmann::json get(const std::string& target) const { return call(200, target); }
    nlohmann::json upload(int status, ByteView replay, const std::string& bearer = "") const {
        return call(status, "/v1/replays", bearer.empty() ? moderator : bearer, std::string{text_of(replay)});
    }

    /// The ids of the ranked players, each followed by a space.
    [[nodiscard]] std::string ranked(const std::string& category = "lap") const {
        const nlohmann::json page = get("/v1/categories/" + category + "/top");
        std::string ids;
        for (const nlohmann::json& time : page.at("times")) {
            ids += time.at("player_id").get<std::string>() + ' ';
        }
        return ids;
    }

    std::string moderator = token("moderator", true);
    Log log{{.level = LogLevel::error}};
    std::optional<Board> board;
};

}  // namespace kartstep::test
