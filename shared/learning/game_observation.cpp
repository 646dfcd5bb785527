#include "learning/game_observation.hpp"

#include <algorithm>
#include <cassert>
#include <optional>
#include <utility>
#include <vector>

#include "learning/plan_view.hpp"
#include "race/rules.hpp"

namespace kartstep::learning {
namespace {

// The units of lengths, in metres; of counts; and of the time left of an effect, in ticks.
constexpr float length_unit = 50;
constexpr float count_unit = 10;
constexpr float effect_unit = 5 * ticks_per_second;
/// Metres. What is further is shown at this distance, so that clamping does not bend its direction.
constexpr float distance_shown_max = 4 * length_unit;

class GameLookout {
public:
    GameLookout(const Race& race, const RaceState& state, std::size_t kart, std::span<float> values)
        : race_{race}, state_{state}, index_{kart}, kart_{state.karts[kart]}, values_{values} {
        race.rules().list_objects(race, state, {}, objects_);
    }

    void held() {
        const ObjectKind* const item =
            view_.item && *view_.item < kinds_.size() ? &kinds_[*view_.item] : nullptr;
        for (const Use use :
             {Use::boost, Use::shot, Use::seeker, Use::trap, Use::shield, Use::burst, Use::anytime}) {
            put(item != nullptr && item->use == use);
        }
        put(static_cast<float>(view_.item_count) / count_unit,
            item != nullptr ? to_float(item->range) / length_unit : 0, item != nullptr && item->backwards,
            view_.drawing, view_.wants_box);
    }

    void effects() {
        const Effects& now = kart_.effects;
        for (const std::uint16_t ticks : {now.boost_ticks, now.slow_ticks, now.spin_ticks, now.stun_ticks,
                                          now.shield_ticks, now.grace_ticks}) {
            put(static_cast<float>(ticks) / effect_unit);
        }
        put(to_float(now.pace) - 1, view_.aura.has_value());
    }

    void objects(Role role, std::size_t slots) {
        const auto position_of = [&](std::size_t index) {
            const GameObject& object = objects_[index];
            return object.kind < kinds_.size() && kinds_[object.kind].role == role ? &object.position
                                                                                   : nullptr;
        };
        put_nearest(objects_.size(), slots, 9, position_of, [&](std::size_t index) {
            const GameObject& object = objects_[index];
            put_body(object.position, object.travel);
            put(to_float(kinds_[object.kind].radius) / count_unit,
                object.owner && *object.owner < race_.kart_count() && is_own_side(*object.owner),
                object.target == index_);
        });
    }

    void karts(bool own_side, std::size_t slots) {
        const auto position_of = [&](std::size_t index) {
            const KartState& other = state_.karts[index];
            return index != index_ && !other.is_out() && is_own_side(index) == own_side ? &other.body.position
                                                                                        : nullptr;
        };
        put_nearest(race_.kart_count(), slots, 10, position_of, [&](std::size_t index) {
            const KartState& other = state_.karts[index];
            const KartView view = race_.rules().view_of(race_, state_, index);
            put_body(other.body.position, at_height(other.body.travel, {}));
            put(counted(std::int64_t{other.tally.score} - kart_.tally.score), counted(view.lives.value_or(0)),
                other.effects.shield_ticks > 0 || other.effects.grace_ticks > 0, view.item.has_value());
        });
    }

    void game() {
        std::optional<std::int64_t> best_rival;
        int rivals = 0;
        int rivals_in = 0;
        for (std::size_t other = 0; other < race_.kart_count(); ++other) {
            if (!is_own_side(other)) {
                const std::int64_t score = side_score(race_, state_, other);
                best_rival = std::max(best_rival.value_or(score), score);
                ++rivals;
                rivals_in += state_.karts[other].tally.eliminated() ? 0 : 1;
            }
        }
        const GameView view = race_.rules().view(race_, state_);
        put(view.ranks_by_score, counted(kart_.tally.score),
            counted(side_score(race_, state_, index_) - best_rival.value_or(0)));
        put(view_.lives.has_value(), counted(view_.lives.value_or(0)), kart_.tally.eliminated());
        put(view.ticks_left.has_value(),
            static_cast<float>(view.ticks_left.value_or(0)) / (60 * ticks_per_second));
        put(static_cast<float>(rivals_in) / static_cast<float>(std::max(rivals, 1)),
            race_.setup().karts[index_].team != 0, view.friendly_fire,
            race_.track().data().layout == Layout::arena);
    }

    void goal() {
        put(view_.goal.has_value());
        put_offset(view_.goal.value_or(kart_.body.position));
    }

    void flight() {
        const Vec3 position = kart_.body.position;
        const bool flies = race_.flies(index_);
        put(flies, static_cast<float>(kart_.previous_input.y) / Input::axis_max,
            to_float(position.y - ride_height - race_.track().floors().probe(position).floor) / length_unit,
            flies ? to_float(race_.flight_ceiling() - position.y) / length_unit : 0);
    }

    [[nodiscard]] bool is_full() const { return count_ == values_.size(); }

private:
    [[nodiscard]] static float counted(std::int64_t count) { return static_cast<float>(count) / count_unit; }
    [[nodiscard]] bool is_own_side(std::size_t other) const {
        return other == index_ || race_.are_team_mates(index_, other);
    }

    /// Of `candidates`, those that have a position: `describe` puts `width` values for each, nearest first.
    void put_nearest(std::size_t candidates, std::size_t slots, std::size_t width, const auto& position_of,
                     const auto& describe) {
        std::vector<std::pair<float, std::size_t>> found;
        for (std::size_t index = 0; index < candidates; ++index) {
            if (const Vec3* const position = position_of(index)) {
                const Vec3 offset = *position - kart_.body.position;
                const float rise = to_float(offset.y);
                found.emplace_back(dot(Flat::of(offset), Flat::of(offset)) + rise * rise, index);
            }
        }
        const std::size_t shown = std::min(slots, found.size());
        std::ranges::partial_sort(found, found.begin() + static_cast<std::ptrdiff_t>(shown));
        for (std::size_t slot = 0; slot < shown; ++slot) {
            describe(found[slot].second);
        }
        for (std::size_t value = shown * width; value < slots * width; ++value) {
            put(0);
        }
    }

    /// Six values.
    void put_body(Vec3 position, Vec3 travel) {
        put(1);
        put_offset(position);
        put(to_float(position.y - kart_.body.position.y) / length_unit);
        put_direction((Flat::of(travel) - Flat::of(kart_.body.travel)) * velocity_scale);
    }

    void put_offset(Vec3 position) {
        const Flat offset = Flat::of(position - kart_.body.position);
        put_direction(offset *
                      (distance_shown_max / std::max(offset.length(), distance_shown_max) / length_unit));
    }

    void put(auto... numbers) { ((values_[count_++] = static_cast<float>(numbers)), ...); }
    void put_direction(Flat vector) { put(dot(vector, forward_), dot(vector, forward_.right())); }

    const Race& race_;
    const RaceState& state_;
    std::size_t index_;
    const KartState& kart_;
    KartView view_ = race_.rules().view_of(race_, state_, index_);
    std::span<const ObjectKind> kinds_ = race_.rules().kinds();
    std::vector<GameObject> objects_;
    Flat forward_ = Flat::of(direction(kart_.body.heading));
    std::span<float> values_;
    std::size_t count_ = 0;
};

}  // namespace

void observe_game(const Race& race, const RaceState& state, std::size_t kart, std::span<float> values) {
    GameLookout lookout{race, state, kart, values};
    lookout.held();
    lookout.effects();
    lookout.objects(Role::item_box, 2);
    lookout.objects(Role::collectible, 2);
    lookout.objects(Role::danger, 4);
    lookout.objects(Role::prop, 3);
    lookout.karts(false, 4);
    lookout.karts(true, 3);
    lookout.game();
    lookout.goal();
    lookout.flight();
    assert(lookout.is_full());
}

std::int64_t side_score(const Race& race, const RaceState& state, std::size_t kart) {
    const std::uint8_t team = race.setup().karts[kart].team;
    return team != 0 ? team_score(race, state, team) : state.karts[kart].tally.score;
}

}  // namespace kartstep::learning
