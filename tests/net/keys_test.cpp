#include <cstdlib>

#include "codec/files.hpp"
#include "codec/text.hpp"
#include "tests/net/rig.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

Token sample_token() {
    return {server_key().public_key(), "final-1", 2, "p7", "Zoë", {0, 255}, today, 258};
}

bool shell_succeeds(const std::string& command) {
    return std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor): the commands are ours.
}

boost::test_tools::assertion_result has_python(boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result present{shell_succeeds("python3 -c '' 2>/dev/null")};
    present.message() << "python3 is missing";
    return present;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(keys_and_tokens)

BOOST_AUTO_TEST_CASE(a_key_file_holds_the_seed_of_rfc_8032) {
    const TemporaryFolder folder;
    // The RFC's first test vector, as an editor on Windows might save it.
    write_file(folder / "key",
               bytes_of("\xef\xbb\xbfkartstep-server-key:1:"
                        "9D61B19DEFFD5A60BA844AF492EC2CC44449C5697B326919703BAC031CAE7F60\r\n"));
    const std::string text = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
    BOOST_TEST(to_text(read_server_key(folder / "key").public_key()) == text);
    BOOST_TEST(to_text(*parse_public_key(text + '\n')) == text);
    for (const std::string& wrong :
         {text.substr(2), text + "00", "g" + text.substr(1), std::string(64, '0')}) {
        BOOST_CHECK(!parse_public_key(wrong));
    }
}

BOOST_AUTO_TEST_CASE(key_files_are_private_and_never_replaced_or_confused) {
    namespace fs = std::filesystem;
    const TemporaryFolder folder;
    write_key_file(folder / "server", server_key());
    write_key_file(folder / "token", TokenKey{{7}});
    BOOST_CHECK(fs::status(folder / "server").permissions() ==
                (fs::perms::owner_read | fs::perms::owner_write));
    BOOST_TEST(refuses([&] { write_key_file(folder / "server", server_key(2)); }, "exists already"));
    BOOST_TEST(refuses([&] { write_key_file(folder / "no" / "key", server_key()); }, "cannot be written"));
    BOOST_CHECK(read_server_key(folder / "server").seed() == server_key().seed());
    BOOST_CHECK(read_token_key(folder / "token").bytes == KeyBytes{7});
    BOOST_TEST(refuses([&] { return read_token_key(folder / "server"); }, "holds a server key"));
    BOOST_TEST(refuses([&] { return read_server_key(folder / "token"); }, "holds a token key"));
    for (const auto& [content, cause] : {std::pair{"", "is not a key file"},
                                         {"kartstep-token-key:2:00", "version 1"},
                                         {"kartstep-token-key:1:00", "is damaged"}}) {
        write_file(folder / "bad", bytes_of(content));
        BOOST_TEST(refuses([&] { return read_token_key(folder / "bad"); }, cause));
    }
}

BOOST_AUTO_TEST_CASE(only_a_seeded_generator_repeats_itself) {
    SecretRandom seeded = SecretRandom::seeded(1);
    const std::uint64_t first = seeded.next();
    BOOST_TEST(first == SecretRandom::seeded(1).next());
    BOOST_TEST(first != seeded.next());
    BOOST_TEST(first != SecretRandom::seeded(1).fork().next());
    BOOST_TEST(first != SecretRandom::seeded(2).next());
    BOOST_TEST(SecretRandom::system().fork().next() != SecretRandom::system().fork().next());
}

BOOST_AUTO_TEST_CASE(no_bit_of_a_token_can_be_changed) {
    const TokenKey key{{7}};
    const Bytes bytes = *token_bytes(" " + *mint_token(sample_token(), key) + "==\r\n");
    BOOST_CHECK(*verify_token(bytes, key) == sample_token());
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
        Bytes changed = bytes;
        changed[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
        BOOST_REQUIRE(!verify_token(changed, key));
        BOOST_REQUIRE(!read_token_unverified(ByteView{bytes}.first(bit / 8)));
    }
}

BOOST_AUTO_TEST_CASE(a_token_out_of_range_is_refused_with_the_field) {
    const auto refuses_to_mint = [](const Token& token, std::string_view cause) {
        return refuses([&] { return value_or_throw(mint_token(token, {}), "token"); }, cause);
    };
    BOOST_TEST(refuses_to_mint({.seats = 5}, "seats must be 0 to 4"));
    BOOST_TEST(refuses_to_mint({.room = std::string(65, 'x')}, "room has 65 bytes"));
    BOOST_TEST(refuses_to_mint({.game_data = Bytes(129)}, "the limit is 128"));
    BOOST_TEST(refuses_to_mint({.expires = WallTime{today.time_since_epoch() * 1000}}, "in seconds"));
    BOOST_TEST(read_token_unverified(Bytes{2}).problem().message.starts_with("the token has version 2"));
    BOOST_TEST(token_bytes(std::string(500, 'A')).problem().message.ends_with("too long to be one"));
    BOOST_CHECK(!token_bytes("AAé"));
}

BOOST_AUTO_TEST_CASE(the_manuals_python_mints_the_same_token, *boost::unit_test::precondition{has_python}) {
    const TemporaryFolder folder;
    const TokenKey key{{7}};
    write_key_file(folder / "token.key", key);
    const std::string manual = file_text(source_path("docs/protocol.md"));
    const std::size_t start = manual.find('\n', manual.find("```python"));
    write_file(folder / "mint.py",
               bytes_of(manual.substr(start, manual.find("```", start) - start) +
                        "print(mint('token.key', '" + to_text(server_key().public_key()) +
                        "', 1800000000, 'final-1', 2, 'p7', 'Zoë', bytes([0, 255]), 258))"));
    BOOST_REQUIRE(shell_succeeds("cd '" + folder.path().string() + "' && python3 mint.py >token"));
    BOOST_TEST(file_text(folder / "token", 1000) == *mint_token(sample_token(), key) + '\n');
}

BOOST_AUTO_TEST_SUITE_END()
