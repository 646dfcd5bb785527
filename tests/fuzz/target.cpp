#include "tests/fuzz/target.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "bot/driver.hpp"
#include "codec/error.hpp"
#include "race/step.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t size_max);

namespace kartstep::fuzz {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
    fs::path path = fs::temp_directory_path() / ("kartstep-fuzz-" + std::to_string(getpid()));

    ~ScratchFolder() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
};

}  // namespace

void attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        require(*error.what() != '\0', "a refusal has no message");
    }
}

void require(bool promise, const char* what) {
    if (!promise) {
        throw std::logic_error{what};
    }
}

std::size_t mutate_or_seed(std::span<std::uint8_t> buffer, std::size_t size, ByteView real) {
    if (size >= 8 || real.size() > buffer.size()) {
        return LLVMFuzzerMutate(buffer.data(), size, buffer.size());
    }
    std::ranges::copy(real, buffer.begin());
    return real.size();
}

fs::path scratch_file(const fs::path& name, std::string_view content) {
    static const ScratchFolder folder;
    fs::path path = folder.path / name;
    fs::create_directories(path.parent_path());
    if (!(std::ofstream{path, std::ios::binary} << content << std::flush)) {
        throw std::runtime_error{"cannot write " + path.string()};
    }
    return path;
}

void race_briefly(const std::shared_ptr<const Track>& track, const Vehicle& vehicle) {
    Setup setup;
    setup.countdown_ticks = 0;
    setup.laps = 1;  // A sprint has no more.
    setup.vehicles = {vehicle};
    for (std::size_t slot = 0; slot < std::min<std::size_t>(track->data().grid.size(), 2); ++slot) {
        setup.karts.push_back({0, static_cast<std::uint8_t>(slot)});
    }
    const Result<Race> race = Race::create(std::move(setup), track);
    if (!race) {
        throw std::logic_error{"what was accepted cannot be raced: " + race.problem().message};
    }
    const RacingLine line{*track};
    std::vector<Driver> drivers;
    drivers.reserve(race->kart_count());
    for (std::size_t kart = 0; kart < race->kart_count(); ++kart) {
        drivers.emplace_back(*race, kart, BotSkill::expert);
    }
    RaceState state = initial_state(*race);
    Events events;
    for (int tick = 0; tick < ticks_per_second && !state.over(); ++tick) {
        Row row;
        for (std::size_t kart = 0; kart < drivers.size(); ++kart) {
            row.inputs[kart] = drivers[kart].drive(*race, line, state);
        }
        step(*race, state, row, events);
    }
}

}  // namespace kartstep::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    kartstep::fuzz::attempt([=] { kartstep::fuzz::exercise({data, size}); });
    return 0;
}
