#include <sys/stat.h>

#include <boost/test/unit_test.hpp>
#include <csignal>
#include <future>
#include <nlohmann/json.hpp>

#include "codec/text.hpp"
#include "tests/server/host/live.hpp"
#include "tests/support/ring.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

SavedReplay ended(ReplayStore& store, const ReplayStore::Handle& file) {
    const auto saved = std::make_shared<std::promise<SavedReplay>>();
    store.end(file, [saved](const SavedReplay& replay) { saved->set_value(replay); });
    return saved->get_future().get();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(output)

BOOST_AUTO_TEST_CASE(a_name_cannot_pose_as_a_field_or_a_line_of_the_log) {
    const std::string name = "x\" admin=1\n\x1b[2J\xff";
    LogFile text{LogFormat::text, LogLevel::warning};
    text.log.info("unwanted");
    text.log.warning("joined", {{"name", name}, {"seats", 2}, {"room", "a-1"}});
    BOOST_REQUIRE(eventually([&] { return text.text().ends_with('\n'); }));
    BOOST_TEST(text.text().substr(23) ==
               R"(Z warning joined name="x\" admin=1\x0a\x1b[2J\xff" seats=2 room=a-1)"
               "\n");

    LogFile json{LogFormat::json};
    json.log.info("joined", {{"name", name}, {"seats", 2}});
    BOOST_REQUIRE(eventually([&] { return json.text().ends_with('\n'); }));
    const auto line = nlohmann::json::parse(json.text());
    BOOST_TEST(line.at("name").get<std::string>() == "x\" admin=1\n\x1b[2J\uFFFD");
    BOOST_TEST(line.at("seats").get<int>() == 2);
    BOOST_TEST(line.at("event").get<std::string>() == "joined");
}

BOOST_AUTO_TEST_CASE(a_log_that_nobody_reads_holds_up_no_race) {
    std::array<int, 2> ends{};
    BOOST_REQUIRE(pipe(ends.data()) == 0);
    std::jthread reader;
    {
        Log log{{.descriptor = ends[1], .queued_max = 4}};
        log.info("filler", {{"text", std::string(std::size_t{1} << 21, 'x')}});
        Host host{open_host(brief_room(30, true)), log};
        Guests guests{host.address()};
        const Guest& guest = guests.add();
        BOOST_TEST(guests.run_until_closed());
        BOOST_TEST(!!guest.session.result());
        host.stop();
        BOOST_TEST(log.lines_lost() > 0U);
        reader = std::jthread{[&] {
            for (std::array<char, 65'536> buffer{}; read(ends[0], buffer.data(), buffer.size()) > 0;) {
            }
            close(ends[0]);
        }};
    }
    close(ends[1]);
}

BOOST_AUTO_TEST_CASE(a_line_that_was_cut_short_does_not_spoil_the_next) {
    std::signal(SIGPIPE, SIG_IGN);
    std::array<int, 2> ends{};
    BOOST_REQUIRE(pipe(ends.data()) == 0);
    LineWriter writer{ends[1], 4};
    writer.write(std::string(std::size_t{1} << 21, 'x'));
    char first = 0;
    BOOST_REQUIRE(read(ends[0], &first, 1) == 1);
    close(ends[0]);
    BOOST_REQUIRE(eventually([&] { return writer.lines_lost() == 1; }));

    // The output takes bytes again.
    const TemporaryFolder folder;
    const int file = open((folder / "rest").c_str(), O_WRONLY | O_CREAT, 0600);
    BOOST_REQUIRE(dup2(file, ends[1]) == ends[1]);
    writer.write("a");
    writer.write("b");
    writer.finish();
    close(file);
    close(ends[1]);
    BOOST_TEST(file_text(folder / "rest") == "\na\nb\n");
}

BOOST_AUTO_TEST_CASE(a_replay_never_goes_into_a_file_that_exists) {
    const TemporaryFolder folder;
    write_file(folder / "old.ksr", bytes_of("old"));
    LogFile log;
    ReplayStore store{folder.path(), 16, log.log};
    const ReplayStore::Handle file = store.begin("old", brief_room(30, true).race);
    store.append(file, {1});
    store.append(file, {2});
    BOOST_TEST(ended(store, file).error == "File exists");
    BOOST_TEST(file_text(folder / "old.ksr") == "old");
    BOOST_TEST(store.errors() == 1U);
}

BOOST_AUTO_TEST_CASE(a_folder_that_is_removed_is_made_again_with_the_whole_replay_and_its_track) {
    namespace fs = std::filesystem;
    const LoadedTrack track = *load_track(ring_data());
    Setup setup = brief_room(30, true).race.setup();
    setup.track_hash = track.hash;
    const Race race = *Race::create(setup, track.track);
    // Before the race, in the middle of it, and after its last chunk.
    for (std::size_t removed_after = 0; removed_after <= 2; ++removed_after) {
        const TemporaryFolder top;
        const fs::path folder = top / "saved/replays";
        fs::create_directories(folder);
        fs::permissions(folder, fs::perms::owner_all);
        LogFile log;
        ReplayStore store{folder, 16, log.log};
        const ReplayStore::Handle file = store.begin("race", race);
        for (std::size_t chunks = 0; chunks <= 2; ++chunks) {
            if (chunks > 0) {
                store.append(file, {static_cast<std::uint8_t>('0' + chunks)});
                BOOST_REQUIRE(eventually([&] {
                    std::error_code missing;
                    return fs::file_size(folder / "race.ksr", missing) == chunks;
                }));
            }
            if (chunks == removed_after) {
                fs::remove_all(top / "saved");
            }
        }
        BOOST_TEST(ended(store, file).error == "");
        BOOST_TEST(file_text(folder / "race.ksr") == "12");
        const std::string baked = file_text(folder / (to_hex(track.hash) + ".kstrack"));
        BOOST_TEST(!!decode_track(bytes_of(baked), track.hash));
        BOOST_TEST((fs::status(folder).permissions() == fs::perms::owner_all));
    }
}

BOOST_AUTO_TEST_CASE(a_disk_that_hangs_holds_up_no_caller_and_loses_no_result) {
    const TemporaryFolder folder;
    LogFile log;
    ReplayStore store{folder.path(), 4, log.log};
    const ReplayStore::Handle stuck = store.begin("stuck", brief_room(30, true).race);
    const auto path = folder / "stuck.ksr";
    store.append(stuck, {1});
    BOOST_REQUIRE(ended(store, stuck).error.empty());
    // Opening a pipe hangs until it has a reader.
    std::filesystem::remove(path);
    BOOST_REQUIRE(mkfifo(path.c_str(), 0600) == 0);
    store.append(stuck, {2});

    const ReplayStore::Handle other = store.begin("other", brief_room(30, true).race);
    for (int count = 0; count < 8; ++count) {
        store.append(other, {3});
    }
    BOOST_TEST(store.errors() == 1U);
    const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    BOOST_TEST(has(ended(store, other).error, "too far behind"));
    store.finish();
    close(reader);
}

BOOST_AUTO_TEST_SUITE_END()
