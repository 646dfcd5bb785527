#include <optional>
#include <utility>

#include "base/paths.hpp"
#include "server/fleet/race_jobs.hpp"
#include "server/fleet/verify_jobs.hpp"
#include "tools/cli/fleet.hpp"

namespace kartstep {
namespace {

class BrokerFleet final : public Fleet {
public:
    explicit BrokerFleet(Settings settings)
        : broker_{connect_broker(settings.broker, settings.name)},
          hooks_{std::move(settings.tell), std::move(settings.check)} {}

    void race(const BatchPlan& plan, std::uint64_t first, std::uint64_t end, bool with_replays,
              const RaceSink& deliver) override {
        Submitter submitter{*broker_, hooks_};
        race_on_fleet(submitter, plan, {first, end, with_replays}, deliver);
    }

    void verify(VerifyWork& work, const VerdictSink& deliver) override {
        Submitter submitter{*broker_, hooks_};
        FleetVerifier verifier{submitter, work.expected};
        for (const FoundReplay& file : work.files) {
            const auto report = [&](const Verification& checked) { deliver(file.path, checked); };
            Bytes content;
            // The fleet's own errors must not pass for a verdict, so it is called outside.
            std::optional<Verification> unreadable = verdict_on_file(file, [&](Bytes bytes) {
                content = std::move(bytes);
                return std::nullopt;
            });
            if (unreadable) {
                verifier.add(*std::move(unreadable), report);
            } else {
                verifier.add(path_text(file.path), std::move(content), work.tracks.own_tracks(),
                             work.tracks.tracks_beside(file.path), report);
            }
        }
        verifier.finish();
    }

private:
    std::unique_ptr<Broker> broker_;
    Submitter::Hooks hooks_;
};

}  // namespace

std::unique_ptr<Fleet> connect_fleet(Fleet::Settings settings) {
    return settings.broker.url ? std::make_unique<BrokerFleet>(std::move(settings)) : nullptr;
}

}  // namespace kartstep
