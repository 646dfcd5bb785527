#include "learning/live_client.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>
#include <variant>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"

namespace kartstep::learning {
namespace {

ClientSettings with_builtin_tracks(ClientSettings settings) {
    settings.find_track = [](const Digest& hash) {
        const std::optional<LoadedTrack> builtin = builtin_track(hash);
        return builtin ? builtin->track : nullptr;
    };
    return settings;
}

}  // namespace

LiveClient::LiveClient(std::string_view host_and_port, ClientSettings settings, std::uint32_t ticks_per_step,
                       bool drives_countdown, std::optional<int> observation_version)
    : transport_{host_and_port},
      session_{real_time(), with_builtin_tracks(std::move(settings))},
      ticks_per_step_{ticks_per_step},
      drives_countdown_{drives_countdown},
      version_asked_{observation_version} {
    if (const std::optional<Close>& close = session_.closed()) {
        throw InputError{printable(close->text)};
    }
}

bool LiveClient::run(Duration patience) {
    for (const Instant limit = real_time() + patience;; transport_.wait(session_, limit)) {
        const Instant now = transport_.receive(session_);
        take_notices();
        const bool wanted = results_.empty() && submit_due(now);
        transport_.send(session_);
        if (wanted || !results_.empty() || session_.closed() || now >= limit) {
            return wanted;
        }
    }
}

void LiveClient::take_notices() {
    while (const std::optional<Notice> notice = session_.poll_notice()) {
        if (std::holds_alternative<notice::Loaded>(*notice)) {
            start_race();
        } else if (const auto* const finished = std::get_if<notice::Finished>(&*notice)) {
            results_.push_back(finished->result);
        } else if (const auto* const refused = std::get_if<notice::ChoiceRefused>(&*notice)) {
            leave();
            throw InputError{"vehicles", refused->problem.message};
        }
    }
}

void LiveClient::start_race() {
    const Race& race = session_.predictor()->race();
    try {
        observation_version_ = observation_version_for(race, version_asked_);
    } catch (const InputError&) {
        leave();
        throw;
    }
    if (!observer_ || observed_track_ != race.setup().track_hash) {
        observer_.emplace(race.track());
        observed_track_ = race.setup().track_hash;
    }
    decision_.assign(karts().size(), Input{});
    decision_is_new_ = false;
    next_decision_tick_ = drives_countdown_ ? 0 : race.setup().countdown_ticks;
}

bool LiveClient::submit_due(Instant now) {
    if (!session_.wants_input(now)) {
        return false;
    }
    const Predictor& predictor = *session_.predictor();
    const bool catching_up = std::exchange(decision_is_new_, false);
    while (session_.wants_input(now)) {
        std::array<Input, seats_max> inputs{};
        bool racing = false;
        for (std::size_t seat = 0; seat < decision_.size(); ++seat) {
            if (!predictor.predicted().karts[karts()[seat]].is_out()) {
                inputs[seat] = decision_[seat];
                racing = true;
            }
        }
        if (racing && !catching_up && !predictor.predicted().over() &&
            predictor.next_tick() >= next_decision_tick_) {
            return true;
        }
        session_.submit(now, std::span{inputs}.first(decision_.size()));
    }
    return false;
}

std::span<const std::uint8_t> LiveClient::karts() const {
    return observer_ ? session_.predictor()->karts() : std::span<const std::uint8_t>{};
}

void LiveClient::observe(std::span<float> values) const {
    const std::size_t size = observation_size(observation_version_);
    for (const std::size_t kart : karts()) {
        const Predictor& predictor = *session_.predictor();
        observer_->observe(predictor.race(), predictor.predicted(), {&kart, 1}, values.first(size));
        values = values.subspan(size);
    }
}

void LiveClient::decide(std::vector<Input> inputs) {
    if (inputs.empty() || inputs.size() != karts().size()) {
        throw InputError{"actions", fmt::format("{} were given for {} karts", inputs.size(), karts().size())};
    }
    decision_ = std::move(inputs);
    decision_is_new_ = true;
    next_decision_tick_ = session_.predictor()->next_tick() + ticks_per_step_;
}

std::shared_ptr<const RaceResult> LiveClient::take_result() {
    return take_front(results_).value_or(nullptr);
}

void LiveClient::leave() {
    session_.leave(real_time());
    transport_.drain(session_);
}

}  // namespace kartstep::learning
