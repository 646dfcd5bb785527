#include "tools/online/prediction_meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "tools/online/network_report.hpp"

namespace kartstep {

void LengthTally::add(Fixed metres) {
    ++counts_[(metres * 1000).round()];
    ++total_;
}

double LengthTally::percentile(std::uint64_t percent) const {
    std::uint64_t passed = 0;
    for (const auto& [millimetres, count] : counts_) {
        passed += count;
        if (passed * 100 >= total_ * percent) {
            return static_cast<double>(millimetres) / 1000;
        }
    }
    return 0;
}

void PredictionMeter::watch(SimulatedClient& client) {
    ItemMeter& items = items_.emplace_back();
    client.on_notice = [&items](const Notice& heard) {
        if (const auto* const event = std::get_if<notice::RaceEvent>(&heard)) {
            items.hear(*event);
        }
    };
    // A client takes its datagrams just before it drives, so whatever changed since it last drove is a
    // correction.
    client.drive = [this, &client, &items, shown = RaceState{}, rollbacks = std::uint64_t{0}](
                       Instant now, ClientSession& session) mutable {
        const Predictor* const predictor = session.predictor();
        if (predictor == nullptr) {
            return;
        }
        if (const std::uint64_t count = session.statistics().rollbacks; count != rollbacks) {
            rollbacks = count;
            measure_correction(*predictor, shown);
        }
        items.look(*predictor);
        while (session.wants_input(now)) {
            submit(now, client);
            items.look(*predictor);
        }
        shown = predictor->predicted();
    };
}

void PredictionMeter::measure_correction(const Predictor& predictor, const RaceState& before) {
    const RaceState& after = predictor.predicted();
    if (after.tick != before.tick || after.tick <= predictor.race().setup().countdown_ticks) {
        return;
    }
    for (std::size_t kart = 0; kart < predictor.race().kart_count(); ++kart) {
        const bool own = std::ranges::find(predictor.karts(), kart) != predictor.karts().end();
        (own ? local_ : remote_)
            .add(length(after.karts[kart].body.position - before.karts[kart].body.position));
    }
}

void PredictionMeter::submit(Instant now, SimulatedClient& client) {
    const Predictor& predictor = *client.session.predictor();
    const std::uint32_t tick = predictor.predicted().tick;
    const bool running = !predictor.predicted().over();
    const std::span<const Input> inputs = client.pilot.decide(client.session);
    client.session.submit(now, inputs);
    for (std::size_t seat = 0; running && seat < inputs.size(); ++seat) {
        const RaceState& next = predictor.predicted();
        ++inputs_;
        inputs_shown_ +=
            next.tick == tick + 1 && next.karts[predictor.karts()[seat]].previous_input == inputs[seat] ? 1U
                                                                                                        : 0U;
    }
}

ItemFigures PredictionMeter::item_figures() const {
    ItemFigures figures;
    for (const ItemMeter& items : items_) {
        items.add_to(figures);
    }
    return figures;
}

void PredictionMeter::set_keys(Json& json) const {
    const auto sizes = [](const LengthTally& tally) {
        Json result;
        result.set("median", tally.percentile(50))
            .set("p99", tally.percentile(99))
            .set("max", tally.percentile(100));
        return result;
    };
    json.set("next_tick_input_ratio", share(inputs_shown_, inputs_))
        .set("local_correction_m", sizes(local_))
        .set("remote_correction_m", sizes(remote_));
}

std::string PredictionMeter::text() const {
    const auto sizes = [](const LengthTally& tally) {
        return fmt::format("{:.3f} m at the median and {:.3f} m at the 99th percentile", tally.percentile(50),
                           tally.percentile(99));
    };
    return fmt::format(
        "Feel:    {} of {} inputs showed on the next predicted tick\n"
        "         a rollback moved one's own kart {}\n"
        "         and another's {}\n",
        inputs_shown_, inputs_, sizes(local_), sizes(remote_));
}

}  // namespace kartstep
