#include "server/board/board.hpp"

#include <algorithm>
#include <utility>

#include "server/host/scrape.hpp"

namespace kartstep {
namespace {

/// Requests that may be answered while the most uploads and plots are waiting.
constexpr std::size_t reading_threads = 8;

}  // namespace

Board::Board(BoardSettings settings, Log& log)
    : store_{settings.folder, BoardStore::IfAbsent::fail},
      door_{board_token_key(settings.folder), settings.uploads_per_minute},
      intake_{store_, settings.intake, log},
      api_{.store = &store_,
           .intake = &intake_,
           .door = &door_,
           .log = &log,
           .viewer = settings.viewer,
           .metrics = [this] { return metrics(); }} {
    const Collector collector{store_, intake_, log};
    collector.forget_refusals();
    for (ReplaySource& source : settings.sources) {
        sources_.emplace_back(std::move(source), collector, log);
    }
    HttpSettings& http = settings.http;
    http.name = "the board";
    http.key_prefix = "";
    // A token is never sent unasked, as a cookie is, so any page may call.
    http.allowed_origins = {"*"};
    http.admit = [this](const HttpRequest& request) { return door_.admit(request, real_time()); };
    http.body_bytes_max = settings.upload_bytes_max;
    http.request_time_max = std::chrono::seconds{30};
    http.threads =
        settings.intake.threads + ReplayIntake::waiting_max + BoardApi::plots_max + reading_threads;
    const auto answer = [this](const HttpRequest& request) {
        ++requests_;
        return api_(request);
    };
    server_.emplace(std::move(http), answer, [this] { ++refusals_; });
}

std::string Board::metrics() {
    Scrape scrape;
    scrape.family("kartstep_board_requests_total", "Requests that were taken on.").value(requests_.load());
    scrape
        .family("kartstep_board_requests_refused_total",
                "Requests that a limit or a missing token turned away.")
        .value(refusals_.load());
    scrape.family("kartstep_board_replays_total", "Replays from every source, by what became of them.");
    for (std::size_t i = 0; i < Receipt::outcome_names.size(); ++i) {
        scrape.value(intake_.count(static_cast<Receipt::Outcome>(i)), "outcome",
                     std::string{Receipt::outcome_names[i]});
    }
    scrape.family("kartstep_board_sources_failing", "Sources whose last search failed.")
        .value(std::ranges::count_if(sources_, &SourceThread::is_failing));
    store_.read([&](Database& database) {
        const auto add = [&](const std::string& name, const std::string& help, std::string_view sql) {
            scrape.family(name, help).value(database.integer(sql).value_or(0));
        };
        add("kartstep_board_runs", "Runs that are stored.", "SELECT max(id) FROM runs");
        add("kartstep_board_flagged_runs", "Runs that wait for a moderator.",
            "SELECT count(*) FROM runs WHERE flagged");
        add("kartstep_board_database_bytes", "The size of the database.",
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
    });
    return scrape.text();
}

}  // namespace kartstep
