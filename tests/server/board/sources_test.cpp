#include <boost/test/unit_test.hpp>

#include "server/fleet/server_results.hpp"
#include "tests/server/board/board_rig.hpp"
#include "tests/server/fleet/room_rig.hpp"

namespace kartstep::test {
namespace {

struct SourcesRig : BoardRig {
    [[nodiscard]] bool comes_to_rank(int players) const {
        return in_time([&] { return get("/v1/categories/lap").at("players") == players; });
    }
    [[nodiscard]] bool comes_to_report(const std::string& line) const {
        return in_time([&] { return has(send("/metrics").body, line + '\n'); });
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(board_sources, SourcesRig)

BOOST_AUTO_TEST_CASE(a_folder_gives_each_replay_once_it_is_whole) {
    const std::filesystem::path inbox = scratch / "inbox";
    std::filesystem::create_directories(inbox / "today");
    const Bytes growing = served("red");
    write_file(inbox / "growing.ksr", ByteView{growing}.first(growing.size() / 2));
    write_file(inbox / "today/BLUE.KSR", served("blue"));
    restart({.sources = {folder_source(inbox)}});
    BOOST_TEST(comes_to_rank(1));
    write_file(inbox / "growing.ksr", growing);
    BOOST_TEST(comes_to_rank(2));

    std::filesystem::rename(inbox, scratch / "moved");
    BOOST_TEST(comes_to_report("sources_failing 1"));
    std::filesystem::rename(scratch / "moved", inbox);
    BOOST_TEST(comes_to_report("sources_failing 0"));
    BOOST_TEST(comes_to_report(R"(replays_total{outcome="duplicate"} 0)"));
    BOOST_TEST(comes_to_report(R"(replays_total{outcome="refused"} 0)"));
}

BOOST_AUTO_TEST_CASE(a_real_servers_race_comes_from_its_admin_api_and_from_its_fleet) {
    const RoomFleet fleet;
    const std::string secret(32, 's');
    write_file(scratch / "admin.token", bytes_of(secret));
    const RoomServer server{fleet.url,
                            fleet.folder,
                            "outbox",
                            {"--replays", scratch / "replays", "--admin", "127.0.0.1:0", "--admin-token-file",
                             scratch / "admin.token"}};
    const std::string admin_url = objects_in(server.out()).at(0).at("admin_url");
    // It ends at its time limit, so it is refused, once from each source.
    HeldPlayer{fleet.room_on(server)}.finish();
    restart({.sources = {server_source({admin_url, secret}), fleet_source({.url = fleet.url}, "board")}});
    BOOST_TEST(comes_to_report(R"(replays_total{outcome="refused"} 2)"));
    BOOST_TEST(comes_to_report("sources_failing 0"));

    restart({.sources = {server_source({admin_url, std::string(32, 'x')})}});
    BOOST_TEST(comes_to_report("sources_failing 1"));
}

BOOST_AUTO_TEST_CASE(a_fleets_results_outlast_a_board_that_is_away_or_lacks_a_key) {
    const RoomFleet fleet;
    std::filesystem::create_directory(fleet.folder / "outbox");
    write_file(fleet.folder / "outbox/000000000001.result",
               bytes_of(small_result("first") + '\n' + std::string{text_of(served("red"))}));
    server_key = ServerKey{KeyBytes{8}};
    write_file(fleet.folder / "outbox/000000000002.result",
               bytes_of(small_result("second") + '\n' + std::string{text_of(served("blue"))}));
    const RoomServer server{fleet.url, fleet.folder, "outbox"};
    BOOST_REQUIRE(in_time([&] { return fleet.files_in("outbox", ".result") == 0; }));
    restart({.sources = {fleet_source({.url = fleet.url}, "board")}});
    BOOST_TEST(comes_to_rank(1));
    BOOST_TEST(ranked() == "blue ");
    restart({.intake = {.trusted = {ServerKey{KeyBytes{7}}.public_key()}},
             .sources = {folder_source(path / "untrusted")}});
    BOOST_TEST(comes_to_rank(2));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
