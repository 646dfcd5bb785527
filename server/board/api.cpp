#include "server/board/api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>

#include "codec/error.hpp"
#include "inspect/race_plot.hpp"
#include "replay/reader.hpp"
#include "server/board/moderation.hpp"
#include "server/board/pages.hpp"
#include "server/board/query.hpp"
#include "server/board/views.hpp"

namespace kartstep {
namespace {

using Arguments = RouteArguments;
using ErrorCode = OperationError::Code;

constexpr std::size_t neighbours_usual = 5;
constexpr const char* binary_type = "application/octet-stream";

HttpResponse read_json(const BoardApi& api, const auto& view) {
    return json_response(api.store->read(view));
}

/// Empty for a visitor, and for a token whose id is banned.
std::optional<Bearer> bearer_of(const BoardApi& api, Database& database, const HttpRequest& request) {
    const Result<Bearer> bearer = api.door->bearer_of(request);
    return bearer && !is_banned(database, bearer->player.id) ? std::optional{*bearer} : std::nullopt;
}

/// For a request that the door has let in with a token.
Bearer required_bearer(const BoardApi& api, Database& database, const HttpRequest& request) {
    std::optional<Bearer> bearer = bearer_of(api, database, request);
    if (!bearer) {
        throw OperationError{ErrorCode::forbidden, "the token's player is banned, or it has just expired"};
    }
    return *std::move(bearer);
}

bool is_moderator(const BoardApi& api, Database& database, const HttpRequest& request) {
    return bearer_of(api, database, request).value_or(Bearer{}).is_moderator;
}

Category category_named(Database& database, const std::string& name) {
    std::optional<Category> category = find_category(database, name);
    if (!category) {
        throw OperationError{ErrorCode::not_found, "there is no such category"};
    }
    return *std::move(category);
}

StoredRun visible_run(const BoardApi& api, Database& database, const HttpRequest& request,
                      const std::string& id) {
    std::optional<StoredRun> stored = find_run(
        database, static_cast<RunId>(number_in_url("run", id, 1, std::numeric_limits<RunId>::max())));
    if (!stored || (stored->is_hidden() && !is_moderator(api, database, request))) {
        throw OperationError{ErrorCode::not_found, "there is no such run"};
    }
    return *std::move(stored);
}

RankedRun best_of(const Ranking& ranking, const std::string& player) {
    const std::optional<RankedRun> best = ranking.best_of(player);
    if (!best) {
        throw OperationError{ErrorCode::not_found, "that player has no time in this category"};
    }
    return *best;
}

/// `runs` has one more than the page if there are more.
Json times_page(Database& database, std::vector<RankedRun> runs, std::size_t limit, const Ranking* ranking) {
    const bool has_more = runs.size() > limit;
    runs.resize(std::min(runs.size(), limit));
    Json page;
    page.set("times", times_json(database, runs, ranking))
        .set("next_after", has_more ? cursor_text(runs.back()) : Json{});
    return page;
}

/// A page of rows whose first column is their number.
Json numbered_page(std::string_view key, Rows rows, std::size_t limit, const auto& item_of) {
    Json items = Json::array();
    std::int64_t last = 0;
    bool has_more = rows.next();
    for (std::size_t count = 0; has_more && count < limit; ++count, has_more = rows.next()) {
        last = rows.integer(0);
        items.push(item_of(rows));
    }
    Json page;
    page.set(key, std::move(items)).set("next_after", has_more ? std::to_string(last) : Json{});
    return page;
}

Json runs_page(Database& database, Rows ids, std::size_t limit, bool for_moderator) {
    return numbered_page("runs", std::move(ids), limit, [&](const Rows& row) {
        return run_json(database, find_run(database, row.integer(0)).value(), for_moderator);
    });
}

HttpResponse get_health(const BoardApi& api, const HttpRequest&, Arguments) {
    api.store->read([](Database& database) { database.run("SELECT 1 FROM categories"); });
    return api.intake->is_failing() ? http_error(503, "unhealthy", "the last race could not be stored")
                                    : json_response(Json{}.set("status", "ok"));
}

HttpResponse get_metrics(const BoardApi& api, const HttpRequest&, Arguments) {
    return {.body = api.metrics(), .content_type = "text/plain; version=0.0.4; charset=utf-8"};
}

HttpResponse get_board(const BoardApi& api, const HttpRequest&, Arguments) {
    Json trusted = Json::array();
    for (const PublicKey& key : api.intake->settings().trusted) {
        trusted.push(to_text(key));
    }
    return json_response(Json{}
                             .set("version", KARTSTEP_VERSION)
                             .set("trusted_keys", std::move(trusted))
                             .set("token_audience", to_text(board_audience()))
                             .set("has_viewer", !api.viewer.empty()));
}

HttpResponse get_categories(const BoardApi& api, const HttpRequest&, Arguments) {
    return read_json(api, [](Database& database) {
        Json list = Json::array();
        for (const Category& category : all_categories(database)) {
            list.push(category_json(database, category));
        }
        return std::move(Json{}.set("categories", std::move(list)));
    });
}

HttpResponse get_category(const BoardApi& api, const HttpRequest&, Arguments arguments) {
    return read_json(api, [&](Database& database) {
        return category_json(database, category_named(database, arguments[0]));
    });
}

HttpResponse get_top(const BoardApi& api, const HttpRequest& request, Arguments arguments) {
    const BoardQuery query{request, {"after", "limit"}};
    return read_json(api, [&](Database& database) {
        const Ranking ranking{database, category_named(database, arguments[0]).id};
        return times_page(database, ranking.bests_after(query.after_time(), query.limit() + 1), query.limit(),
                          &ranking);
    });
}

HttpResponse get_records(const BoardApi& api, const HttpRequest& request, Arguments arguments) {
    const BoardQuery query{request, {"after", "limit"}};
    return read_json(api, [&](Database& database) {
        const Ranking ranking{database, category_named(database, arguments[0]).id};
        return times_page(database, ranking.records_after(query.after_time(), query.limit() + 1),
                          query.limit(), nullptr);
    });
}

HttpResponse get_best(const BoardApi& api, const HttpRequest& request, Arguments arguments) {
    const BoardQuery query{request, {"player"}};
    return read_json(api, [&](Database& database) {
        const Ranking ranking{database, category_named(database, arguments[0]).id};
        const RankedRun best = best_of(ranking, query.player());
        return std::move(run_summary_json(find_run(database, best.run).value())
                             .set("rank", ranking.rank_of(best.time))
                             .set("players", ranking.players()));
    });
}

HttpResponse get_around(const BoardApi& api, const HttpRequest& request, Arguments arguments) {
    const BoardQuery query{request, {"player", "limit"}};
    const std::size_t each_way = query.limit(neighbours_usual);
    return read_json(api, [&](Database& database) {
        const Ranking ranking{database, category_named(database, arguments[0]).id};
        const RankedRun best = best_of(ranking, query.player());
        std::vector<RankedRun> runs = ranking.bests_before(best, each_way);
        runs.push_back(best);
        const std::size_t limit = runs.size() + each_way;
        std::ranges::copy(ranking.bests_after(best, each_way + 1), std::back_inserter(runs));
        return times_page(database, std::move(runs), limit, &ranking);
    });
}

HttpResponse get_runs(const BoardApi& api, const HttpRequest& request, Arguments) {
    const BoardQuery query{request, {"player", "after", "limit"}};
    return read_json(api, [&](Database& database) {
        const bool moderates = is_moderator(api, database, request);
        return runs_page(database,
                         database.query("SELECT id FROM runs WHERE player = ?1 AND id < ?2 AND "
                                        "(?3 OR NOT (struck OR ?1 IN bans)) ORDER BY id DESC",
                                        query.player(), query.after_number(), moderates),
                         query.limit(), moderates);
    });
}

HttpResponse get_run(const BoardApi& api, const HttpRequest& request, Arguments arguments) {
    return read_json(api, [&](Database& database) {
        return run_json(database, visible_run(api, database, request, arguments[0]),
                        is_moderator(api, database, request));
    });
}

std::pair<StoredRun, Bytes> run_and_replay(const BoardApi& api, const HttpRequest& request,
                                           const std::string& id) {
    return api.store->read([&](Database& database) {
        const StoredRun stored = visible_run(api, database, request, id);
        return std::pair{stored, stored_replay(database, stored.race_key)};
    });
}

HttpResponse get_replay(const BoardApi& api, const HttpRequest& request, Arguments arguments) {
    const auto [stored, replay] = run_and_replay(api, request, arguments[0]);
    return {
        .body = std::string{text_of(replay)},
        .content_type = binary_type,
        .headers = {{"Content-Disposition", fmt::format("attachment; filename=\"run-{}.ksr\"", stored.id)}}};
}

HttpResponse get_plot(const BoardApi& api, const HttpRequest& request, Arguments arguments) {
    // Each caller holds a share of it while it plots or waits to.
    const std::shared_ptr<std::mutex> plotter = api.plotter;
    if (plotter.use_count() > 1 + BoardApi::plots_max) {
        throw OperationError{ErrorCode::busy, "too many plots are being drawn"};
    }
    const std::scoped_lock turn{*plotter};
    const auto [stored, file] = run_and_replay(api, request, arguments[0]);
    const auto find_track = [&](const Digest& hash) { return api.intake->track(hash); };
    const auto replay = std::make_shared<Replay>(read_replay(file).replay.value());
    if (!stored.race.witnessed) {
        replay->header.occasion.info = {"", {{stored.run.player, stored.run.name, {}}}};
    }
    // It was verified, so it needs no budget.
    ReplayPlayer player =
        value_or_throw(ReplayPlayer::open(replay, find_track, {.budget = budget_max}), "a stored replay");
    return {.body = plot_race(player, std::array{stored.run.kart}),
            .content_type = "image/svg+xml",
            .headers = {{"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'"}}};
}

HttpResponse get_track(const BoardApi& api, const HttpRequest&, Arguments arguments) {
    const std::optional<Bytes> track =
        api.store->read([&](Database& database) { return stored_track(database, arguments[0]); });
    if (!track) {
        throw OperationError{ErrorCode::not_found, "the board has no track with that hash"};
    }
    return {.body = std::string{text_of(*track)},
            .content_type = binary_type,
            .headers = {{"Cache-Control", "max-age=31536000, immutable"}}};
}

HttpResponse post_replay(const BoardApi& api, const HttpRequest& request, Arguments) {
    const Bearer bearer =
        api.store->read([&](Database& database) { return required_bearer(api, database, request); });
    const Receipt receipt =
        api.intake->take(bytes_of(request.body), "an upload by " + bearer.player.id, bearer.player);
    if (receipt.outcome == Receipt::Outcome::refused) {
        return http_error(422, receipt.code, receipt.reason);
    }
    Json runs = api.store->read([&](Database& database) {
        Json list = Json::array();
        for (Rows ids = database.query("SELECT id FROM runs WHERE race = ? ORDER BY id", receipt.race);
             ids.next();) {
            if (const StoredRun stored = find_run(database, ids.integer(0)).value();
                !stored.is_hidden() || bearer.is_moderator) {
                list.push(run_json(database, stored, bearer.is_moderator));
            }
        }
        return list;
    });
    const bool is_new = receipt.outcome == Receipt::Outcome::stored;
    return json_response(Json{}.set("duplicate", !is_new).set("runs", std::move(runs)), is_new ? 201 : 200);
}

HttpResponse get_flagged(const BoardApi& api, const HttpRequest& request, Arguments) {
    const BoardQuery query{request, {"after", "limit"}};
    return read_json(api, [&](Database& database) {
        required_bearer(api, database, request);
        return runs_page(database,
                         database.query("SELECT id FROM runs WHERE flagged AND id < ? ORDER BY id DESC",
                                        query.after_number()),
                         query.limit(), true);
    });
}

HttpResponse get_log(const BoardApi& api, const HttpRequest& request, Arguments) {
    const BoardQuery query{request, {"after", "limit"}};
    return read_json(api, [&](Database& database) {
        required_bearer(api, database, request);
        return numbered_page(
            "lines", database.query("SELECT * FROM log WHERE id < ? ORDER BY id DESC", query.after_number()),
            query.limit(), log_line_json);
    });
}

HttpResponse post_log(const BoardApi& api, const HttpRequest& request, Arguments) {
    Moderation moderation = read_moderation(request.body);
    const Json line = api.store->write([&](Database& database) {
        moderation.moderator = required_bearer(api, database, request).player.id;
        Rows row =
            database.query("SELECT * FROM log WHERE id = ?", moderate(database, moderation, unix_time_ms()));
        row.next();
        return log_line_json(row);
    });
    return json_response(line, 201);
}

constexpr auto board_routes = std::to_array<HttpRoute<BoardApi>>({
    {"GET", "/healthz", get_health},
    {"GET", "/metrics", get_metrics},
    {"GET", "/v1/board", get_board},
    {"GET", "/v1/categories", get_categories},
    {"GET", "/v1/categories/{category}", get_category},
    {"GET", "/v1/categories/{category}/top", get_top},
    {"GET", "/v1/categories/{category}/best", get_best},
    {"GET", "/v1/categories/{category}/around", get_around},
    {"GET", "/v1/categories/{category}/records", get_records},
    {"GET", "/v1/runs", get_runs},
    {"GET", "/v1/runs/{run}", get_run},
    {"GET", "/v1/runs/{run}/replay", get_replay},
    {"GET", "/v1/runs/{run}/plot", get_plot},
    {"GET", "/v1/tracks/{track_hash}", get_track},
    {"POST", "/v1/replays", post_replay},
    {"GET", "/v1/moderation/flagged", get_flagged},
    {"GET", "/v1/moderation/log", get_log},
    {"POST", "/v1/moderation/log", post_log},
});

}  // namespace

std::span<const HttpRoute<BoardApi>> BoardApi::routes() {
    return board_routes;
}

HttpResponse BoardApi::operator()(const HttpRequest& request) const try {
    std::optional<HttpResponse> file =
        request.method == "GET" ? board_file(request.path, viewer) : std::nullopt;
    return file ? *std::move(file) : dispatch(routes(), *this, request);
} catch (const std::exception& error) {
    // The cause may name the machine's files, and anyone can get this far.
    log->error("request_failed", {{"path", request.path}, {"cause", error.what()}});
    return http_error(500, "internal", "the request could not be carried out; the board's log has the cause");
}

}  // namespace kartstep
