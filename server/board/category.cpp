#include "server/board/category.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/text.hpp"
#include "codec/track_codec.hpp"
#include "net/messages.hpp"
#include "replay/rules_text.hpp"
#include "server/board/ranking.hpp"
#include "server/board/run.hpp"

namespace kartstep {
namespace {

std::vector<Category> categories_in(Rows rows) {
    std::vector<Category> categories;
    while (rows.next()) {
        categories.push_back({.id = rows.integer(0),
                              .name = rows.text(1),
                              .title = rows.text(2),
                              .rules = rows.text(3),
                              .karts = static_cast<std::size_t>(rows.integer(4)),
                              .takes_offline = rows.integer(5) != 0,
                              .input_limits = unpack_statistics(rows.bytes(6)),
                              .track = rows.text(7),
                              .track_name = rows.text(8),
                              .laps = static_cast<int>(rows.integer(9)),
                              .rules_text = rows.text(10)});
    }
    return categories;
}

}  // namespace

bool Category::allows(const InputStatistics& inputs) const {
    return std::ranges::all_of(input_statistics, [&](const InputStatistic& statistic) {
        return input_limits.*statistic.value == 0 || inputs.*statistic.value <= input_limits.*statistic.value;
    });
}

Category category_for(const CategoryChoice& choice, const Race& race, bool seed_is_fixed) {
    const Setup& setup = race.setup();
    const TrackData& track = race.track().data();
    if (!is_room_id(choice.name)) {
        throw InputError{printable(choice.name),
                         fmt::format("a category's name is 1 to {} of A-Z a-z 0-9 _ -", room_id_bytes_max)};
    }
    if (choice.title.size() > name_bytes_max) {
        throw OptionError{"title", fmt::format("may have up to {} bytes", name_bytes_max)};
    }
    if (track.layout == Layout::arena) {
        throw InputError{printable(track.name), "is an arena, where nobody sets a time to rank"};
    }
    if (choice.takes_offline && race.kart_count() != 1) {
        throw OptionError{"offline",
                          fmt::format("is only for one kart, and these races have {}", race.kart_count())};
    }
    return {.name = choice.name,
            .title = choice.title.empty() ? choice.name : choice.title,
            .rules = to_hex(rules_hash(setup, seed_is_fixed)),
            .karts = race.kart_count(),
            .takes_offline = choice.takes_offline,
            .input_limits = choice.input_limits,
            .track = to_hex(setup.track_hash),
            .track_name = track.name,
            .laps = setup.laps,
            .rules_text = rules_text({setup, track.name, {.seed_is_fixed = seed_is_fixed}})};
}

void add_category(Database& database, const Category& category, const Track& track) {
    if (find_category(database, category.name)) {
        throw InputError{category.name, "is already a category; remove it first, which keeps its runs"};
    }
    if (all_categories(database).size() >= categories_max) {
        throw InputError{fmt::format("a board may have up to {} categories", categories_max)};
    }
    database.run("INSERT OR IGNORE INTO tracks VALUES (?, ?)", category.track, encode_track(track.data()));
    database.run("INSERT INTO categories VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", category.name,
                 category.title, category.rules, category.karts, category.takes_offline,
                 pack_statistics(category.input_limits), category.track, category.track_name, category.laps,
                 category.rules_text);
    // What a source had that fitted no category may fit this one.
    database.run("DELETE FROM fetched WHERE NOT kept");
    for (Rows runs = database.query(
             "SELECT runs.id FROM races JOIN runs ON race = races.id WHERE rules = ? AND karts = ?",
             category.rules, category.karts);
         runs.next();) {
        rerank(database, runs.integer(0));
    }
}

void remove_category(Database& database, const std::string& name) {
    const std::optional<Category> category = find_category(database, name);
    if (!category) {
        throw InputError{printable(name), "is no category of this board"};
    }
    database.run("DELETE FROM categories WHERE id = ?", category->id);
    Ranking{database, category->id}.clear();
    for (Rows runs = database.query("SELECT id FROM runs WHERE flagged"); runs.next();) {
        rerank(database, runs.integer(0));
    }
}

std::vector<Category> all_categories(Database& database) {
    return categories_in(database.query("SELECT * FROM categories ORDER BY id"));
}

std::vector<Category> categories_with(Database& database, const std::string& rules) {
    return categories_in(database.query("SELECT * FROM categories WHERE rules = ? ORDER BY id", rules));
}

std::optional<Category> find_category(Database& database, const std::string& name) {
    const std::vector<Category> found =
        categories_in(database.query("SELECT * FROM categories WHERE name = ?", name));
    return found.empty() ? std::nullopt : std::optional{found.front()};
}

std::optional<Bytes> stored_track(Database& database, const std::string& hash) {
    Rows row = database.query("SELECT content FROM tracks WHERE hash = ?", hash);
    if (!row.next()) {
        return std::nullopt;
    }
    const ByteView content = row.bytes(0);
    return Bytes{content.begin(), content.end()};
}

}  // namespace kartstep
