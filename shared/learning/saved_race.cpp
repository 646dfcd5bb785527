#include "learning/saved_race.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "codec/compression.hpp"
#include "codec/digest.hpp"
#include "codec/error.hpp"
#include "codec/integers.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "race/state_fields.hpp"

// The signature, a version byte, the settings' digest, the state's hash, the setup, a byte for each kart (0
// for a learner, or 1 more than the bot's skill), the draw, a zstd frame of the inputs (x, y and two bytes of
// buttons each), and a checksum of all that. The draw, which version 1 lacks, is the start in 2 bytes,
// whether the track was asked for in 1, its name, the count of settings in 4 bytes, and those. The setup and
// each text follow their length in 4 bytes. Numbers are little-endian.

namespace kartstep::learning {
namespace {

constexpr std::string_view state_signature = "KSSTATE";
constexpr std::uint8_t state_version = 2;
constexpr std::size_t input_bytes = 4;
constexpr std::size_t digest_bytes = std::tuple_size_v<Digest>;

Digest checksum_of(ByteView bytes) {
    Hasher hasher{"kartstep saved state"};
    hasher.add_bytes(bytes);
    return hasher.digest();
}

}  // namespace

Bytes encode_saved_race(const SavedRace& saved) {
    const Episode& episode = saved.episode;
    Bytes inputs;
    for (const Input input : episode.history()) {
        inputs.push_back(static_cast<std::uint8_t>(input.x));
        inputs.push_back(static_cast<std::uint8_t>(input.y));
        append_little_endian(inputs, input.buttons, 2);
    }
    Bytes bytes(state_signature.begin(), state_signature.end());
    const auto append = [&](ByteView part) { std::ranges::copy(part, std::back_inserter(bytes)); };
    const auto append_sized = [&](ByteView part) {
        append_little_endian(bytes, part.size(), 4);
        append(part);
    };
    bytes.push_back(state_version);
    append(saved.settings);
    append_little_endian(bytes, hash_state(episode.race(), episode.state()), 8);
    append_sized(encode_setup(episode.race().setup()));
    for (const std::optional<BotSkill> bot : episode.lineup()) {
        bytes.push_back(static_cast<std::uint8_t>(bot ? static_cast<int>(*bot) + 1 : 0));
    }
    const Draw& draw = episode.draw();
    append_little_endian(bytes, draw.start, 2);
    bytes.push_back(draw.track_was_asked ? 1 : 0);
    append_sized(draw.track_was_asked || is_generated_track(draw.track) ? bytes_of(draw.track) : ByteView{});
    append_little_endian(bytes, draw.settings.size(), 4);
    for (const std::string& setting : draw.settings) {
        append_sized(bytes_of(setting));
    }
    append(compress(inputs));
    append(checksum_of(bytes));
    return bytes;
}

RaceRecord decode_saved_race(ByteView bytes) {
    constexpr std::string_view place = "the saved state";
    constexpr std::size_t bytes_min = state_signature.size() + 1 + digest_bytes;
    if (!text_of(bytes).starts_with(state_signature)) {
        throw InputError{place, "these bytes are not one"};
    }
    if (bytes.size() < bytes_min || !std::ranges::equal(checksum_of(bytes.first(bytes.size() - digest_bytes)),
                                                        bytes.last(digest_bytes))) {
        throw InputError{place, "it is damaged or cut short"};
    }
    ByteView rest = bytes.first(bytes.size() - digest_bytes).subspan(state_signature.size());
    const auto take = [&](std::size_t size) {
        if (size > rest.size()) {
            throw InputError{place, "it is cut short"};
        }
        return std::exchange(rest, rest.subspan(size)).first(size);
    };
    const auto take_sized = [&] { return take(read_little_endian(take(4))); };
    const int version = take(1)[0];
    if (version < 1 || version > state_version) {
        throw InputError{place, fmt::format("its format is version {}, and this Kartstep reads 1 to {}",
                                            version, state_version)};
    }
    RaceRecord record;
    std::ranges::copy(take(digest_bytes), record.settings.begin());
    record.state_hash = read_little_endian(take(8));
    record.setup = value_or_throw(decode_setup(take_sized()), place).setup;
    for (const std::uint8_t driver : take(record.setup.karts.size())) {
        const std::optional<BotSkill> bot = bot_skill_from_value(driver - 1);
        if (driver != 0 && !bot) {
            throw InputError{place, "it has a bot that this Kartstep lacks"};
        }
        record.lineup.push_back(bot);
    }
    if (version >= 2) {
        record.draw.start = static_cast<std::uint16_t>(read_little_endian(take(2)));
        record.draw.track_was_asked = take(1)[0] != 0;
        record.draw.track = text_of(take_sized());
        for (std::uint64_t count = read_little_endian(take(4)); count > 0; --count) {
            record.draw.settings.push_back(printable(text_of(take_sized())));
        }
    }
    const Bytes inputs = value_or_throw(decompress(rest, ticks_max * karts_max * input_bytes), place);
    if (inputs.size() % (input_bytes * record.lineup.size()) != 0) {
        throw InputError{place, "its last tick is cut short"};
    }
    for (rest = inputs; !rest.empty();) {
        record.history.push_back({.x = static_cast<std::int8_t>(take(1)[0]),
                                  .y = static_cast<std::int8_t>(take(1)[0]),
                                  .buttons = static_cast<std::uint16_t>(read_little_endian(take(2)))});
    }
    return record;
}

}  // namespace kartstep::learning
