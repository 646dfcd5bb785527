#pragma once

#include <string>

#include "client/local_session.hpp"
#include "replay/player.hpp"

namespace kartstep {

/// A replay being watched, or a ghost. It reports `Desynced`, without a dump, the first time that the race
/// differs from the file's hashes.
class ReplaySession final : public LocalSession {
public:
    /// It starts from the grid.
    explicit ReplaySession(ReplayPlayer player);

    /// Goes to a moment, in ticks from the start of the countdown, or as near as the replay goes. It reports
    /// no events on the way. A step of up to half a second forward is shown without a cut.
    void seek(double tick);

    [[nodiscard]] CurrentRace current_race() const override;

private:
    const Events& advance() override;
    [[nodiscard]] std::string stop_reason() const override;
    void report_mismatch();

    ReplayPlayer player_;
    bool mismatch_reported_ = false;
};

}  // namespace kartstep
