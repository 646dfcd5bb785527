#include "tools/replay/opened_replay.hpp"

#include <fmt/core.h>

#include <charconv>
#include <numeric>
#include <set>

#include "client/desync_dump.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/to_double.hpp"
#include "replay/chunks.hpp"
#include "replay/reader.hpp"
#include "tools/replay_files.hpp"
#include "tools/verify_inputs.hpp"

namespace kartstep {

ReplayPlayer OpenedReplay::play() const {
    return value_or_throw(start, path);
}

ExitStatus OpenedReplay::status_after(const ReplayPlayer& player) const {
    const std::optional<std::uint32_t> tick = player.first_mismatch();
    if (!tick) {
        return ExitStatus::success;
    }
    warn({fmt::format("{}: by tick {} the inputs no longer give the race that was recorded", path, *tick)});
    return ExitStatus::check_failed;
}

OpenedReplay open_replay(const std::string& path, ByteView file,
                         const std::vector<std::string>& track_folders) {
    TrackShelf shelf{read_track_folders(track_folders)};
    if (is_desync_dump(file)) {
        throw InputError{path, "is a desync dump: give it to `replay diff` with the race's replay"};
    }
    ReplayReading reading = read_replay(file);
    if (const std::optional<Fault>& fault = reading.fault) {
        if (fault->verdict != Verdict::incomplete || !reading.replay) {
            throw InputError{path, fmt::format("{} ({})", verdict_name(fault->verdict), fault->reason)};
        }
        warn({fmt::format("{}: incomplete; it has {} ticks", path, reading.replay->rows.size())});
    }
    const auto replay = std::make_shared<const Replay>(*std::move(reading.replay));
    return {path, file.size(), replay,
            ReplayPlayer::open(replay, [&](const Digest& hash) { return shelf.find(hash, path); })};
}

OpenedReplay open_replay(const std::string& path, const std::vector<std::string>& track_folders) {
    return open_replay(path, read_file(path, replay_bytes_max), track_folders);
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

std::string driver_name(const Replay& replay, std::size_t kart) {
    return replay.header.occasion.info.player(kart).name;
}

double ground_speed(const KartState& kart) {
    return to_double(length(kart.body.travel)) * ticks_per_second;
}

double race_seconds(const Setup& setup, std::uint32_t tick) {
    return (static_cast<double>(tick) - setup.countdown_ticks) / ticks_per_second;
}

}  // namespace kartstep
