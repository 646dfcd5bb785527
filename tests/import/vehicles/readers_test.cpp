#include <boost/test/unit_test.hpp>

#include "import/csv_table.hpp"
#include "import/toml_document.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {

BOOST_AUTO_TEST_SUITE(readers)

BOOST_AUTO_TEST_CASE(csv_dialects_give_the_same_numbers) {
    for (const std::string_view text :
         {"x,y\n1.5,-2\n", "x;y\r\n1,5;-2\r\n", "x\ty\r1,5\t-2", "# x, y\n \"1,5\" , -2,,\n", "x|y\n15e-1|−2",
          "# x  y\n 1.5   -2 \n", "x y\r\n1,5 -2", "x, y\n1.5, -2"}) {
        const CsvTable table{text, "f"};
        BOOST_REQUIRE(table.rows().size() == 2U);
        BOOST_TEST((table.number(table.rows()[1], 0, "x") == Decimal{15, -1}), text);
        BOOST_TEST((table.number(table.rows()[1], 1, "y") == Decimal{-2, 0}), text);
    }
    const CsvTable mixed{"1.234;0\n2,5;0", "f"};
    BOOST_TEST(
        refuses([&] { return mixed.number(mixed.rows()[1], 0, "x"); }, "f:2: '2,5' has a comma but line 1"));
}

BOOST_AUTO_TEST_CASE(csv_rows_know_their_lines_past_blanks_comments_and_quotes) {
    const CsvTable table{"# 5\" wide\n\n\"two\nlines\",b\n,,\nlast", "f"};
    BOOST_REQUIRE(table.rows().size() == 3U);
    BOOST_TEST(table.rows()[0].comment);
    BOOST_TEST(table.rows()[1].cell(0) == "two\nlines");
    BOOST_TEST(table.rows()[2].line == 6U);
    BOOST_TEST(refuses([] { return CsvTable{"a\n\"b\nc\n", "f"}; }, "f:2: a quote is never closed"));
}

BOOST_AUTO_TEST_CASE(a_row_that_starts_with_a_spreadsheets_error_is_no_comment) {
    BOOST_TEST(
        refuses([] { return CsvTable::read(source_path("tests/data/faults/scripts/div0-first-column.csv")); },
                ".csv:2: the row starts with the spreadsheet's error '#DIV/0!'"));
    for (const std::string error : {"#N/A", "#NAME?", "#WERT!", "#ЗНАЧ!", "####"}) {
        BOOST_TEST(
            refuses([&] { return CsvTable{"a;b\n" + error + ";1\n", "f"}; }, "f:2: the row starts with"));
    }
    for (const std::string comment : {"# MIND THE GAP!", "#why?", "########", "#X,Y"}) {
        BOOST_TEST(CsvTable(comment + "\n1,2\n", "f").rows().front().comment);
    }
}

BOOST_AUTO_TEST_CASE(too_many_cells_are_refused_before_any_row_is_read) {
    // Reading the first row would give another error.
    const std::string text = "#DIV/0!\n" + std::string(csv_cells_max, ',');
    BOOST_TEST(refuses([&] { return CsvTable{text, "f"}; },
                       "f:2: the file has more than the limit of 5,000,000 cells"));
}

BOOST_AUTO_TEST_CASE(toml_numbers_keep_their_digits_after_wide_characters) {
    const TomlValue document = parse_toml("p = {name = \"größe\", x = -0.1_0}\r\nq = [1e-7, 0x10]", "f");
    BOOST_TEST((document.at("p").at("x").as_decimal() == Decimal{-1, -1}));
    BOOST_TEST((document.at("q").as_array()[0].as_decimal() == Decimal{1, -7}));
    BOOST_TEST(document.at("q").as_array()[1].as_integer(0, 20) == 16);
    BOOST_TEST(refuses([&] { document.allow_keys({"p", "qq"}); }, "f:2: unknown key 'q'"));
}

BOOST_AUTO_TEST_CASE(odd_toml_is_refused_with_its_line_and_cause) {
    for (const auto& [text, cause] :
         {std::pair{"a = 1é", "'é' (U+00E9)"}, std::pair{"a = 1\"é\"", "'é'"}, std::pair{"[é]", "'é'"},
          std::pair{"a = \"\"\"\\é\"\"\"", "'é'"}, std::pair{"a\xe9 = 1", "is not UTF-8"},
          std::pair{"[\n", "a table's name"}, std::pair{"[[=", "a table's name"},
          std::pair{"a = [1, }", "a } stands"},
          std::pair{"a = 1979-05-27 1 ", "'1979-05-27' is not a number"},
          std::pair{"a = 1979-05-27T:", "'1979"}}) {
        const std::string document = std::string{"# é [\n"} + text;
        BOOST_TEST(refuses([&document] { return parse_toml(document, "f"); }, std::string{"f:2: "} + cause),
                   text);
    }
}

BOOST_AUTO_TEST_CASE(toml_strings_and_keys_may_hold_what_values_may_not) {
    const TomlValue document = parse_toml(R"(2024-01-02 = {'é[' = "\"é}", 1-2 = 1E-2}
long = ["""a\
   é"""", '''é\''', 0.5]
[ "é" ])",
                                          "f");
    BOOST_TEST(document.at("2024-01-02").at("é[").as_string() == "\"é}");
    BOOST_TEST((document.at("2024-01-02").at("1-2").as_decimal() == Decimal{1, -2}));
    BOOST_TEST(document.at("long").as_array()[0].as_string() == "aé\"");
    BOOST_TEST(document.at("long").as_array()[1].as_string() == "é\\");
    BOOST_TEST((document.at("long").as_array()[2].as_decimal() == Decimal{5, -1}));
    BOOST_TEST(document.at("é").line == 4U);
}

BOOST_AUTO_TEST_CASE(toml_nested_without_end_is_refused) {
    std::string dotted;
    for (int i = 0; i < 100'000; ++i) {
        dotted += "a.";
    }
    BOOST_TEST(refuses([&] { return parse_toml(dotted + "a = 1", "f"); }, "f:1: "));
    BOOST_TEST(refuses([&] { return parse_toml("a = " + std::string(100'000, '['), "f"); }, "f:1: "));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
