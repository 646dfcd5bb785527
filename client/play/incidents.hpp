#pragma once

#include <kartstep.h>

#include <optional>
#include <vector>

namespace kartstep::play {

/// Something that a game's rules did to a kart.
struct Incident {
    kartstep_event event{};  ///< Without its data.
    double time = 0;         ///< When it shows, as `kartstep_state.time`.
};

/// The last few seconds' hits, blasts and eliminations, for flashes and for the list of who hit whom.
class Incidents {
public:
    static constexpr double kept_seconds = 5;

    /// Ignores events of other kinds, and cancellations. `state` is as of the update that gave the event.
    void hear(const kartstep_event& event, const kartstep_state& state);
    /// After each update, with the objects before it and after it.
    void advance(double time, const std::vector<kartstep_object>& before,
                 const std::vector<kartstep_object>& after);

    /// Oldest first. An event that was predicted is here again once it is confirmed, but not `fresh`.
    [[nodiscard]] const std::vector<Incident>& recent() const { return recent_; }
    /// What blew up in a blast, as it was last drawn. Empty if the blast was round its kart.
    [[nodiscard]] std::optional<kartstep_object> source_of(const Incident& blast) const;

private:
    struct Gone {
        kartstep_object object;
        double time;
    };

    std::vector<Incident> recent_;
    std::vector<Gone> gone_;  ///< Only those that had an owner.
};

}  // namespace kartstep::play
