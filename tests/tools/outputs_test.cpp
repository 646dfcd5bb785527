#include <boost/test/unit_test.hpp>
#include <map>

#include "tests/tools/command_line.hpp"

namespace kartstep::test {
namespace {

/// A file of each kind that an output could be aimed at by mistake.
struct Belongings {
    Belongings() {
        BOOST_REQUIRE(run({"keygen", "--key", path("key")}).status == 0);
        BOOST_REQUIRE(run({"race", "--time-limit", "1", "--out", path("replay")}).status == 0);
        BOOST_REQUIRE(run({"track", "import", "meadow", "--out", path("baked.kstrack")}).status == 0);
        fs::copy_file(source_path("tests/data/stored-1/signed.ksr"), path("signed"));
        write_file(path("text"), bytes_of("x,y,width\n"));
    }

    [[nodiscard]] std::string path(const std::string& name) const { return (folder / name).string(); }

    /// Each command that writes a file, by the kind that it writes. The file's name goes last.
    [[nodiscard]] std::multimap<std::string, Words> writers() const {
        return {{"replay", {"race", "--time-limit", "1", "--out"}},
                {"replay", {"race", "--time-limit", "1", "--embed-track", "--out"}},
                {"replay", {"netsim", "--time-limit", "1", "--karts", "1", "--out"}},
                {"plot", {"track", "plot", "meadow", "--out"}},
                {"plot", {"replay", "plot", path("replay"), "--out"}},
                {"plot", {"vehicle", "plot", "dkr/diddy", "--out"}},
                {"csv", {"replay", "export", path("replay"), "--out"}},
                {"json", {"replay", "export", path("replay"), "--json", "--out"}}};
    }

    TemporaryFolder folder;
};

Outcome run_with_file(Words command, const std::string& file) {
    command.push_back(file);
    return run(command);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(outputs, Belongings)

BOOST_AUTO_TEST_CASE(no_command_replaces_a_file_of_another_kind_or_a_signed_replay) {
    auto commands = writers();
    commands.emplace("replay", Words{"demo", "--out"});
    commands.emplace("dump", Words{"join", "127.0.0.1:9", "--desync-dump"});
    for (const auto& [kind, command] : commands) {
        for (const std::string victim : {"key", "replay", "baked.kstrack", "signed", "text"}) {
            if (victim == kind) {
                continue;
            }
            BOOST_TEST_CONTEXT(command[0] << ' ' << command[1] << " over " << victim) {
                const std::string before = file_text(path(victim));
                const Outcome outcome = run_with_file(command, path(victim));
                BOOST_TEST(outcome.status == 2);
                BOOST_TEST(contains(outcome.err, "was left as it is"), outcome.err);
                BOOST_TEST((file_text(path(victim)) == before));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_command_replaces_an_empty_file_and_then_its_own_and_keeps_the_mode) {
    const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    for (const auto& [kind, command] : writers()) {
        BOOST_TEST_CONTEXT(command[0] << ' ' << command[1]) {
            write_file(path("out"), {});
            fs::permissions(path("out"), mode);
            BOOST_TEST(run_with_file(command, path("out")).status == 0);
            BOOST_TEST(run_with_file(command, path("out")).status == 0);
            BOOST_TEST(fs::file_size(path("out")) > 0U);
            BOOST_TEST((fs::status(path("out")).permissions() == mode));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_signed_replay_that_is_cut_short_or_of_a_later_version_stays_too) {
    const std::string whole = file_text(path("signed"));
    std::string later = whole;
    later[7] = 99;
    for (const std::string& content : {whole.substr(0, whole.size() - 1), later}) {
        write_file(path("signed"), bytes_of(content));
        BOOST_TEST(run({"race", "--time-limit", "1", "--out", path("signed")}).status == 2);
        BOOST_TEST((file_text(path("signed")) == content));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
