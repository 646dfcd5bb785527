#include <boost/test/unit_test.hpp>

#include "net/token.hpp"
#include "tests/tools/command_line.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

struct KeyFiles {
    TemporaryFolder folder;
    std::string key = folder / "server.key";
    std::string token_key = folder / "token.key";
    std::string public_key =
        run({"keygen", "--key", key, "--token-key", token_key, "--json"}).text("server_key");

    [[nodiscard]] Outcome token(Words words) const {
        words.insert(words.begin(), {"token", "--token-key", token_key});
        return run(words);
    }
};

bool is_refusal(const Outcome& outcome, std::string_view cause) {
    return outcome.status == 2 && outcome.out.empty() && contains(outcome.err, cause);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(key_commands, KeyFiles)

BOOST_AUTO_TEST_CASE(keygen_makes_new_keys_and_replaces_none) {
    const std::string other = folder / "other.key";
    BOOST_TEST(is_refusal(run({"keygen", "--key", key}), "server.key: exists already"));
    BOOST_TEST(is_refusal(run({"keygen", "--key", other, "--token-key", token_key}), "token.key: exists"));
    BOOST_TEST(is_refusal(run({"keygen", "--key", other, "--token-key", other}), "another file"));
    BOOST_TEST(is_refusal(run({"keygen"}), "give --key FILE"));
    BOOST_TEST(!fs::exists(other));
    BOOST_TEST(run({"keygen", "--show", key}).out == public_key + '\n');

    const Outcome second = run({"keygen", "--key", other});
    BOOST_TEST(second.out == to_text(read_server_key(other).public_key()) + '\n');
    BOOST_TEST(second.out != public_key + '\n');
}

BOOST_AUTO_TEST_CASE(a_token_says_what_was_asked) {
    const WallTime before = real_wall_time();
    const Outcome outcome =
        token({"--server-key", public_key, "--room", "final-1", "--seats", "2", "--player", "p7", "--name",
               "Zoë", "--game-data", "hat", "--lifetime", "90", "--json"});
    const WallTime expires{std::chrono::seconds{outcome.json().at("expires_at_s").get<std::int64_t>()}};
    BOOST_CHECK(expires >= before + std::chrono::seconds{90});
    BOOST_CHECK(expires <= real_wall_time() + std::chrono::seconds{90});
    const Token minted = *verify_token(*token_bytes(outcome.text("token")), read_token_key(token_key));
    const Token expected{
        *parse_public_key(public_key), "final-1", 2, "p7", "Zoë", {'h', 'a', 't'}, expires, minted.serial};
    BOOST_CHECK(minted == expected);
    const Token another = *read_token_unverified(*token_bytes(token({"--key", key}).out));
    BOOST_CHECK(another.server == expected.server);
    BOOST_TEST(another.serial != minted.serial);
}

BOOST_AUTO_TEST_CASE(a_token_that_could_not_work_is_refused) {
    BOOST_TEST(is_refusal(token({}), "name the server"));
    BOOST_TEST(is_refusal(token({"--key", key, "--server-key", public_key}), "name the server"));
    BOOST_TEST(is_refusal(token({"--server-key", "12"}), "--server-key: a server's public key is 64"));
    BOOST_TEST(is_refusal(token({"--key", token_key}), "holds a token key"));
    BOOST_TEST(is_refusal(token({"--key", key, "--room", "a b"}), "--room: 'a b'"));
    BOOST_TEST(is_refusal(token({"--key", key, "--name", std::string(33, 'x')}), "name has 33 bytes"));
}

BOOST_AUTO_TEST_SUITE_END()
