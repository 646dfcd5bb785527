#include "import/mesh/frame_advice.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/to_double.hpp"
#include "import/mesh/frame_survey.hpp"
#include "import/mesh/no_course.hpp"
#include "import/placement.hpp"
#include "import/transform.hpp"
#include "track/driveline.hpp"

namespace kartstep::mesh {
namespace {

/// In metres, what a length of a track can be believed to be.
struct Believable {
    double least;
    double usual;
    double most;

    [[nodiscard]] bool holds(double metres) const { return metres >= least && metres <= most; }

    /// The power of ten that makes it believable: 0 if it is, or if no `scale` would do.
    [[nodiscard]] int power_for(double metres, Decimal scale) const {
        const double power = std::round(std::log10(usual / metres));
        const double scaled = to_double(scale) * std::pow(10, power);
        return !holds(metres) && scaled > 0.000999 && scaled < 1000.1 ? static_cast<int>(power) : 0;
    }
};

constexpr Believable believable_width{2, 14, 100};
constexpr Believable believable_lap{100, 1000, 30'000};
constexpr Believable believable_size{30, 300, 8000};

double lap_metres(const TrackData& data) {
    return to_double(Driveline{data}.lap_length());
}

/// The frame to try: the unit as a power of ten times the one asked for, and the axis.
struct FrameGuess {
    int power = 0;
    bool z_up = false;
};

class FrameAdviser {
public:
    FrameAdviser(const MeshSource& source, Decimal scale, bool z_up)
        : source_{source}, scale_{scale}, z_up_{z_up} {}

    /// Empty unless another frame helps. `is_bare` says that the mesh has no course, so that nothing can be
    /// tried.
    [[nodiscard]] std::optional<std::string> advice(bool is_bare) {
        FrameGuess guess;
        try {
            guess = measure();
        } catch (const InputError&) {
            return std::nullopt;  // The fault is the same in every frame.
        }
        const bool turns = guess.z_up != z_up_;
        if (guess.power != 0 && (is_bare || helps(guess))) {
            return describe(guess);
        }
        guess.power = 0;
        if (turns && (is_bare || helps(guess))) {
            return describe(guess);
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] FrameGuess measure() {
        FrameSurvey survey;
        source_.read(survey);
        const bool z_up = survey.z_up().value_or(z_up_);
        const std::optional<double> width = survey.road_width(z_up);
        has_strip_ = width.has_value();
        metres_ = width.value_or(survey.size()) * to_double(scale_);
        return {(has_strip_ ? believable_width : believable_size).power_for(metres_, scale_), z_up};
    }

    [[nodiscard]] Decimal scale_of(FrameGuess guess) const {
        return {scale_.digits, scale_.exponent + guess.power};
    }

    [[nodiscard]] bool helps(FrameGuess guess) const {
        try {
            const TrackData data = source_.import(scale_of(guess), guess.z_up).data;
            const double lap = lap_metres(data);
            // A mesh's size may be that of its scenery, so the lap must agree.
            return has_strip_ || guess.power == 0 || data.layout == Layout::arena ||
                   (believable_lap.holds(lap) && !believable_lap.holds(lap / std::pow(10, guess.power)));
        } catch (const InputError&) {
            return false;
        }
    }

    [[nodiscard]] std::string describe(FrameGuess guess) const {
        std::string text;
        if (guess.z_up != z_up_) {
            text = fmt::format(R"(stands on edge, so {} seems to be up; put up = "{}" in {}.track.toml)",
                               guess.z_up ? 'Z' : 'Y', guess.z_up ? 'z' : 'y',
                               path_text(to_path(source_.file).stem()));
        }
        if (guess.power != 0) {
            text += fmt::format("{}{} {:.6g} m {}, so its unit seems to be wrong; try `scale` {}",
                                text.empty() ? "" : ". It also ", has_strip_ ? "has a road" : "is",
                                std::round(metres_ * 100) / 100, has_strip_ ? "wide" : "across",
                                to_string(scale_of(guess)));
        }
        return text;
    }

    const MeshSource& source_;
    Decimal scale_;
    bool z_up_;
    bool has_strip_ = false;
    double metres_ = 0;  ///< The strip's width, or else the mesh's size.
};

}  // namespace

ImportedTrack import_with_advice(const MeshSource& source, Decimal scale, bool z_up) {
    FrameAdviser adviser{source, scale, z_up};
    const auto add_warning = [&](ImportedTrack& track, bool is_bare) {
        if (const std::optional<std::string> advice = adviser.advice(is_bare)) {
            track.warnings.push_back(source.file + ": " + *advice);
        }
    };
    ImportedTrack track;
    try {
        track = source.import(scale, z_up);
    } catch (const NoCourse& error) {
        add_warning(error.bare().track, true);
        throw;
    } catch (const InputError&) {
        if (const std::optional<std::string> advice = adviser.advice(false)) {
            throw InputError{source.file, *advice};
        }
        throw;
    }
    if (track.data.layout == Layout::arena) {
        add_warning(track, true);
    } else if (!believable_width.holds(to_double(median_width(track.data.loop))) ||
               !believable_lap.holds(lap_metres(track.data))) {
        add_warning(track, false);
    }
    return track;
}

}  // namespace kartstep::mesh
