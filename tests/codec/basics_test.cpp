#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <limits>

#include "base/unicode.hpp"
#include "codec/compression.hpp"
#include "codec/digest.hpp"
#include "codec/files.hpp"
#include "codec/integers.hpp"
#include "codec/text.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/ring.hpp"

namespace kartstep::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t entries_in(const fs::path& folder) {
    return std::distance(fs::directory_iterator{folder}, fs::directory_iterator{});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(basics)

BOOST_AUTO_TEST_CASE(a_digest_is_blake2b_of_length_prefixed_fields) {
    Hasher hasher{"test"};
    hasher.add_integer(-2);
    const Digest midway = hasher.digest();
    hasher.add_bytes(bytes_of("abc"));
    // From Python's hashlib, over the bytes that digest.hpp describes.
    BOOST_TEST(to_hex(hasher.digest()) == "064147474603120d695dccb2b6167c3777bc46d275a4d7a50dc5a650b0c0871d");
    BOOST_TEST((hasher.digest() != midway));
}

BOOST_AUTO_TEST_CASE(hex_keeps_leading_zeros) {
    BOOST_TEST(to_hex(Bytes{0x00, 0x0a, 0xff}) == "000aff");
    BOOST_TEST(to_hex(std::uint64_t{0xabc}) == "0000000000000abc");
}

BOOST_AUTO_TEST_CASE(printable_text_keeps_letters_and_escapes_the_rest) {
    BOOST_TEST(printable("Zoë 車 🏁") == "Zoë 車 🏁");
    BOOST_TEST(printable("a\nb\x1b[2J\x7f") == "a\\x0ab\\x1b[2J\\x7f");
    BOOST_TEST(printable(std::string_view{"\0", 1}) == "\\x00");
    BOOST_TEST(printable("\xc2\x9b") == "\\xc2\\x9b");                    // A C1 control.
    BOOST_TEST(printable("\xc0\xaf") == "\\xc0\\xaf");                    // Overlong.
    BOOST_TEST(printable("\xed\xa0\x80") == "\\xed\\xa0\\x80");           // A surrogate.
    BOOST_TEST(printable("\xf4\x90\x80\x80") == "\\xf4\\x90\\x80\\x80");  // Past U+10FFFF.
    BOOST_TEST(printable("x\xe8\xbb") == "x\\xe8\\xbb");                  // Cut short.
}

BOOST_AUTO_TEST_CASE(marks_that_reorder_text_or_break_its_line_are_escaped) {
    const std::string override_mark{'\xe2', '\x80', '\xae'};  // U+202E
    BOOST_TEST(printable("a" + override_mark + "b\u2028\u061c") == R"(a\xe2\x80\xaeb\xe2\x80\xa8\xd8\x9c)");
    BOOST_TEST(displayable_json("\"é" + override_mark + "\u2029\u0085\x7f\"") ==
               R"("é\u202e\u2029\u0085\u007f")");
    // Persian and emoji need their joiners.
    BOOST_TEST(printable("a\u200c\u200db") == "a\u200c\u200db");
}

BOOST_AUTO_TEST_CASE(a_file_is_replaced_whole_and_through_a_link) {
    const TemporaryFolder folder;
    write_file(folder / "file", bytes_of("the first text"));
    fs::create_symlink(folder / "file", folder / "link");
    write_file(folder / "link", bytes_of("second"));
    BOOST_TEST(file_text(folder / "file", 100) == "second");
    BOOST_TEST(fs::is_symlink(folder / "link"));
    write_file(folder / "file", {});
    BOOST_TEST(file_text(folder / "file", 100).empty());
    BOOST_TEST(entries_in(folder.path()) == 2);
}

BOOST_AUTO_TEST_CASE(a_failed_write_names_the_file_and_leaves_nothing_behind) {
    const TemporaryFolder folder;
    fs::create_directory(folder / "taken");
    write_file(folder / "taken/kept", bytes_of("kept"));
    BOOST_TEST(refuses([&] { write_file(folder / "taken", bytes_of("x")); }, "taken: cannot be written"));
    BOOST_TEST(refuses([&] { write_file(folder / "none/file", bytes_of("x")); }, "file: cannot be written"));
    BOOST_TEST(file_text(folder / "taken/kept", 100) == "kept");
    BOOST_TEST(entries_in(folder.path()) == 1);
}

BOOST_AUTO_TEST_CASE(a_folder_is_checked_for_writing_without_a_trace) {
    const TemporaryFolder folder;
    check_writable(folder.path());
    BOOST_TEST(entries_in(folder.path()) == 0);
    BOOST_TEST(refuses([&] { check_writable(folder / "none"); }, "none: no file can be written"));
}

BOOST_AUTO_TEST_CASE(reading_stops_at_the_limit) {
    const TemporaryFolder folder;
    write_file(folder / "file", Bytes(100, 7));
    BOOST_TEST(read_file(folder / "file", 100) == Bytes(100, 7));
    BOOST_TEST(refuses([&] { return read_file(folder / "file", 99); }, "larger than the limit of 99 bytes"));
    BOOST_TEST(refuses([&] { return read_file(folder / "none", 99); }, "none: cannot be read"));
    BOOST_TEST(refuses([&] { return read_file(folder.path(), 1 << 20); }, "cannot be read"));
}

BOOST_AUTO_TEST_CASE(integers_pack_as_zigzag_leb128) {
    const std::vector<std::int64_t> small{0, -1, 1, -64, 64};
    BOOST_TEST(pack_integers(small) == (Bytes{0x00, 0x01, 0x02, 0x7f, 0x80, 0x01}));

    std::vector<std::int64_t> edges{std::numeric_limits<std::int64_t>::min(),
                                    std::numeric_limits<std::int64_t>::max()};
    for (int bit = 0; bit < 63; ++bit) {
        const std::int64_t power = std::int64_t{1} << bit;
        edges.insert(edges.end(), {power, power - 1, -power, -power - 1});
    }
    BOOST_TEST(must(unpack_integers(pack_integers(edges))) == edges);

    BOOST_TEST(!unpack_integers(Bytes{0x80}));
    BOOST_TEST(!unpack_integers(Bytes{0x80, 0x00}));
    BOOST_TEST(!unpack_integers(Bytes{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x02}));
    BOOST_TEST(!unpack_integers(Bytes(64, 0xff)));
}

BOOST_AUTO_TEST_CASE(decompression_is_bounded_and_takes_exactly_one_frame) {
    const Bytes content(100'000, 'k');
    const Bytes frame = compress(content);
    BOOST_TEST(frame.size() < 100U);
    BOOST_TEST((must(decompress(frame, content.size())) == content));
    BOOST_TEST(must(decompress(compress({}), 0)).empty());
    BOOST_TEST(decompress(frame, 99'999).problem().message.ends_with("limit of 99999 bytes"));

    for (std::size_t size = 0; size < frame.size(); ++size) {
        BOOST_TEST(!decompress(ByteView{frame}.first(size), content.size()));
    }
    Bytes twice = frame;
    std::ranges::copy(frame, std::back_inserter(twice));
    BOOST_TEST(!decompress(twice, 2 * content.size()));

    // By RFC 8878: a frame that claims 4 bytes, and whose one block repeats a byte 1,000 times.
    BOOST_TEST(!decompress(Bytes{0x28, 0xb5, 0x2f, 0xfd, 0x20, 4, 0x43, 0x1f, 0x00, 'k'}, 2000));
    BOOST_TEST(must(decompress(Bytes{0x28, 0xb5, 0x2f, 0xfd, 0x20, 4, 0x23, 0x00, 0x00, 'k'}, 4)) ==
               Bytes(4, 'k'));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
