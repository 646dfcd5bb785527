#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>

#include "server/board/http_client.hpp"
#include "server/board/intake.hpp"
#include "server/fleet/broker_settings.hpp"
#include "server/host/thread.hpp"

// Where a board fetches replays by itself.

namespace kartstep {

/// Gives replays to the intake, and remembers those that it has.
class Collector {
public:
    /// All three must outlive it.
    Collector(BoardStore& store, ReplayIntake& intake, Log& log)
        : store_{&store}, intake_{&intake}, log_{&log} {}

    /// Calls `fetch`, unless this version of what is at `place` has been dealt with. What has no version is
    /// offered only once. Throws if it is to be tried again.
    void collect(const std::string& place, const std::string& version,
                 const std::function<Bytes()>& fetch) const;
    /// They are tried again, as they should be if other servers may be trusted now.
    void forget_refusals() const;

private:
    BoardStore* store_;
    ReplayIntake* intake_;
    Log* log_;
};

struct ReplaySource {
    std::string name;
    /// Collects what is new. It may throw, and is called again in a moment either way.
    std::function<void(const Collector&, const std::stop_token&)> look;
};

// These throw `InputError` for what can be seen to be wrong at once.

/// Every `.ksr` file in it, at any depth. It changes nothing there.
[[nodiscard]] ReplaySource folder_source(const std::filesystem::path& folder);
/// The results that a server's admin API has.
[[nodiscard]] ReplaySource server_source(HttpClient admin_api);
/// A fleet's results, as the durable reader of that name.
[[nodiscard]] ReplaySource fleet_source(const BrokerSettings& settings, const std::string& reader);

/// Looks at a source again and again, while it lives.
class SourceThread {
public:
    SourceThread(ReplaySource source, Collector collector, Log& log);

    [[nodiscard]] bool is_failing() const { return is_failing_; }

private:
    void run(const std::stop_token& stop);

    ReplaySource source_;
    Collector collector_;
    Log* log_;
    std::atomic<bool> is_failing_ = false;
    Thread thread_;
};

}  // namespace kartstep
