#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "batch/batch_plan.hpp"
#include "server/fleet/broker_settings.hpp"
#include "tools/replay/verify_inputs.hpp"

namespace kartstep {

/// The workers to which `batch` and `verify` leave their racing. Results come in order. Calls throw if the
/// broker refuses, or a job is set aside.
class Fleet {
public:
    struct Settings {
        BrokerSettings broker;
        std::string name;                              ///< What the broker knows this program by.
        std::function<void(const std::string&)> tell;  ///< Gets a line that says why nothing is happening.
        std::function<void()> check = [] {};           ///< Called often. It may throw, to stop.
    };
    using RaceSink = std::function<void(std::uint64_t index, const JobOutcome&)>;
    using VerdictSink = std::function<void(const std::filesystem::path&, const Verification&)>;

    virtual ~Fleet() = default;

    /// Runs the plan's jobs from `first` to before `end`.
    virtual void race(const BatchPlan& plan, std::uint64_t first, std::uint64_t end, bool with_replays,
                      const RaceSink& deliver) = 0;
    virtual void verify(VerifyWork& work, const VerdictSink& deliver) = 0;
};

/// Null if the settings name no broker. Throws `InputError`.
[[nodiscard]] std::unique_ptr<Fleet> connect_fleet(Fleet::Settings settings);

}  // namespace kartstep
