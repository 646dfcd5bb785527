#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "base/bytes.hpp"
#include "race/setup.hpp"
#include "track/track.hpp"

namespace kartstep::fuzz {

/// Each target defines this. It may throw `InputError`; any other exception is a finding.
void exercise(std::string_view input);

/// Runs `work` and forgives an `InputError`, so that one target can try several readers.
void attempt(const std::function<void()>& work);

/// Makes a broken promise a finding.
void require(bool promise, const char* what);

/// For a custom mutator: mutates the first `size` bytes of `buffer`, or replaces a very short input by
/// `real`. That stands in for a seed file, which a change of format or physics would spoil. Returns the new
/// size.
std::size_t mutate_or_seed(std::span<std::uint8_t> buffer, std::size_t size, ByteView real);

/// Writes a file in a folder of this process's own, for a reader that takes a path. `name` may have folders.
std::filesystem::path scratch_file(const std::filesystem::path& name, std::string_view content);

/// Lets two bots race for a second, since whatever a reader accepts must be safe to race.
void race_briefly(const std::shared_ptr<const Track>& track, const Vehicle& vehicle = {});

}  // namespace kartstep::fuzz
