#include "tools/replay/opened_replay.hpp"

#include <fmt/format.h>

#include <charconv>
#include <numeric>
#include <set>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "replay/chunks.hpp"
#include "replay/desync_dump.hpp"
#include "replay/reader.hpp"
#include "replay/track_shelf.hpp"
#include "tools/replay/verify_inputs.hpp"

namespace kartstep {
namespace {

[[noreturn]] void refuse_replay(const std::string& path, const Fault& fault) {
    throw InputError{path, fmt::format("{} ({})", verdict_name(fault.verdict),
                                       reason_with_hint(fault.verdict, fault.reason))};
}

}  // namespace

ReplayPlayer OpenedReplay::play() const {
    if (const Fault* const fault = std::get_if<Fault>(&prepared)) {
        refuse_replay(path, *fault);
    }
    return {replay, std::get<PreparedRace>(prepared)};
}

void OpenedReplay::require_within_budget(const ReplayPlayer& player) const {
    if (const std::optional<Fault>& fault = player.over_budget()) {
        refuse_replay(path, *fault);
    }
}

ExitStatus OpenedReplay::status_after(const ReplayPlayer& player) const {
    require_within_budget(player);
    const std::optional<std::uint32_t> tick = player.first_mismatch();
    if (!tick) {
        return ExitStatus::success;
    }
    warn({fmt::format("{}: by tick {} the inputs no longer give the race that was recorded", path, *tick)});
    return ExitStatus::check_failed;
}

OpenedReplay open_replay(const std::string& path, ByteView file, const OpeningOptions& options) {
    TrackShelf shelf{read_track_folders(options.track_folders)};
    const Expectations expected = read_expectations(options.trust, {}, options.budget);
    if (is_desync_dump(file)) {
        throw InputError{path, "is a desync dump: give it to `replay diff` with the race's replay"};
    }
    ReplayReading reading = read_replay(file);
    if (const std::optional<Fault>& fault = reading.fault) {
        if (fault->verdict != Verdict::incomplete || !reading.replay) {
            refuse_replay(path, *fault);
        }
        warn({fmt::format("{}: incomplete; it has {} ticks", path, reading.replay->rows.size())});
    }
    const auto replay = std::make_shared<const Replay>(*std::move(reading.replay));
    return {path, file.size(), replay,
            prepare_race(*replay, shelf.own_tracks(), expected, shelf.tracks_beside(to_path(path)))};
}

OpenedReplay open_replay(const std::string& path, const OpeningOptions& options) {
    return open_replay(path, read_file(to_path(path), replay_bytes_max), options);
}

std::vector<std::size_t> chosen_karts(const std::vector<std::string>& numbers, std::size_t kart_count) {
    std::set<std::size_t> karts;
    for (const std::string& number : numbers) {
        std::size_t kart = 0;
        const char* const end = number.data() + number.size();
        if (const auto [stop, error] = std::from_chars(number.data(), end, kart);
            error != std::errc{} || stop != end || kart >= kart_count) {
            throw InputError{"--kart",
                             fmt::format("'{}' is not one of this race's, 0 to {}", number, kart_count - 1)};
        }
        karts.insert(kart);
    }
    std::vector<std::size_t> all(kart_count);
    std::iota(all.begin(), all.end(), std::size_t{0});
    return karts.empty() ? all : std::vector<std::size_t>{karts.begin(), karts.end()};
}

}  // namespace kartstep
