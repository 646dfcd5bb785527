#include "rules/file_rules.hpp"

#include <algorithm>
#include <utility>

#include "race/classic_rules.hpp"

namespace kartstep {
namespace {

/// Ids from here on are of what has been launched. Spots and hazards come before.
constexpr std::uint32_t first_launched_id = 1024;

ObjectKind kind_of(const Appearance& appearance, Role role, Fixed radius, Fixed size) {
    return {.name = appearance.name,
            .look = appearance.look,
            .colour = appearance.colour,
            .radius = radius,
            .size = size,
            .role = role};
}

Use use_of(const ItemSpec& item) {
    const auto gives = [&](EffectKind kind) {
        return std::ranges::count(item.user, kind, &EffectSpec::effect) != 0;
    };
    if (item.flight == Flight::straight || item.flight == Flight::drop) {
        return item.speed > Fixed{} ? Use::shot : Use::trap;
    }
    if (item.flight != Flight::none || item.strikes || item.pull != Pull::none) {
        return item.aim == Aim::sighted ? Use::seeker : Use::anytime;
    }
    if (item.blast > Fixed{}) {
        return Use::burst;
    }
    return gives(EffectKind::boost) ? Use::boost : gives(EffectKind::shield) ? Use::shield : Use::anytime;
}

ObjectKind kind_of(const ItemSpec& item) {
    ObjectKind kind = kind_of(item.appearance, Role::danger, item.radius + kart_radius, item.radius);
    kind.use = use_of(item);
    kind.range = kind.use == Use::burst ? item.blast : item.range;
    kind.backwards = item.backwards;
    return kind;
}

}  // namespace

Result<std::shared_ptr<const Rules>> FileRules::make(const Race& race) {
    Result<GameFile> file = decompile(race.setup().game.values);
    if (!file) {
        return file.problem();
    }
    auto rules = std::make_shared<const FileRules>(*std::move(file), race);
    if (rules->spots_.size() > FileState::spots_max) {
        return Problem{"the game finds " + std::to_string(rules->spots_.size()) +
                       " places for boxes and bananas on the track; the limit is 256"};
    }
    if (rules->hazards_.size() > hazards_max) {
        return Problem{"the game finds " + std::to_string(rules->hazards_.size()) +
                       " markers for hazards on the track; the limit is 32"};
    }
    return std::shared_ptr<const Rules>{std::move(rules)};
}

FileRules::FileRules(GameFile file, const Race& race) : file_{std::move(file)} {
    for (const ItemSpec& item : file_.items) {
        kinds_.push_back(kind_of(item));
    }
    for (const BoxSpec& box : file_.boxes) {
        kinds_.push_back(kind_of(box.appearance, Role::item_box, pickup_radius, 0.6_fx));
        std::vector<std::uint8_t>& items = box_items_.emplace_back();
        for (const DrawSpec& draw : box.gives) {
            items.push_back(static_cast<std::uint8_t>(file_.find_item(draw.item).value_or(0)));
        }
    }
    for (const HazardSpec& hazard : file_.hazards) {
        kinds_.push_back(
            kind_of(hazard.appearance, Role::danger, hazard.radius + kart_radius, hazard.radius));
    }
    kinds_.push_back(banana_object_kind());
    place_spots(race);
    place_hazards(race);
}

void FileRules::start(RulesContext& context) const {
    for (std::size_t kart = 0; kart < context.race().kart_count(); ++kart) {
        state_of(context).hands[kart].lives = file_.mode == Mode::battle ? file_.lives : 0;
    }
}

void FileRules::before_driving(RulesContext& context) const {
    run_mode(context);
    FileState& state = state_of(context);
    context.for_each_active([&](std::size_t kart) {
        Hand& hand = state.hands[kart];
        hand.safe_ticks = static_cast<std::uint16_t>(std::max(hand.safe_ticks - 1, 0));
        if (hand.roulette_ticks > 0) {
            run_roulette(context, kart);
        } else if (hand.item < file_.items.size() &&
                   (file_.use_on_release ? context.released(kart, button::item)
                                         : context.pressed(kart, button::item))) {
            use_item(context, kart);
        }
        if (hand.active_ticks > 0) {
            run_active_item(context, kart);
        }
    });
}

void FileRules::after_moving(RulesContext& context) const {
    FileState& state = state_of(context);
    context.for_each_active([&](std::size_t kart) {
        Hand& hand = state.hands[kart];
        if (hand.bananas_owed != 0) {
            context.add_bananas(kart, -std::exchange(hand.bananas_owed, std::uint8_t{0}));
        }
        meet_spots(context, kart);
    });
    const auto touch = [&](std::uint8_t user, std::size_t kart) {
        const std::uint8_t item = state.hands[user].active_item;
        if (item < file_.items.size() && file_.items[item].hits_on_touch && may_hit(context, user, kart)) {
            hit(context, kart, {file_.items[item].hit, item, user, context.kart(user).body.position});
        }
    };
    context.for_each_active([&](std::size_t kart) {
        // Both ways, since in a pile each kart notes only one of those that it met.
        if (const std::optional<std::uint8_t> other = context.tick_of(kart).touched) {
            touch(*other, kart);
            touch(static_cast<std::uint8_t>(kart), *other);
        }
    });
    move_launched(context);
    meet_hazards(context);
}

void FileRules::list_objects(const Race& race, const RaceState& state, const Area& area,
                             std::vector<GameObject>& objects) const {
    const FileState& own = state_of(state);
    const auto add = [&](std::size_t id, std::size_t kind, Vec3 position, Vec3 travel) -> GameObject& {
        return objects.emplace_back(GameObject{.id = static_cast<std::uint32_t>(id),
                                               .kind = static_cast<std::uint16_t>(kind),
                                               .position = position,
                                               .travel = travel,
                                               .heading = heading_of(flat(travel))});
    };
    for (const Spot& spot : spots_across(area.centre.x - area.reach, area.centre.x + area.reach)) {
        const auto index = static_cast<std::size_t>(&spot - spots_.data());
        if (state.tick >= own.return_ticks[index] && area.holds(spot.ground)) {
            add(index, spot.box == nobody ? banana_kind() : first_box_kind() + spot.box,
                spot.ground + Vec3{{}, ride_height, {}}, {});
        }
    }
    for (std::size_t i = 0; i < hazards_.size(); ++i) {
        if (const Vec3 position = hazard_position(hazards_[i], state.tick); area.holds(position)) {
            add(FileState::spots_max + i, first_hazard_kind() + hazards_[i].kind, position,
                hazard_position(hazards_[i], state.tick + 1) - position);
        }
    }
    for (const Launched& object : std::span{own.launched}.first(own.launched_count)) {
        if (object.item < file_.items.size() && object.owner < race.kart_count() &&
            area.holds(object.position.position())) {
            // A kart launches once in a tick at most, so this id outlives a rollback.
            GameObject& added = add(first_launched_id + object.launch_tick * karts_max + object.owner,
                                    object.item, object.position.position(), object.travel.position());
            added.owner = object.owner;
            added.target = object.target < race.kart_count() ? std::optional{object.target} : std::nullopt;
        }
    }
}

KartView FileRules::view_of(const Race& /*race*/, const RaceState& state, std::size_t kart) const {
    const Hand& hand = state_of(state).hands[kart];
    // What a kart had when it went out is never run again.
    const bool is_in = !state.karts[kart].is_out();
    KartView view{.drawing = is_in && hand.roulette_ticks > 0};
    if (is_in && !view.drawing && hand.item < file_.items.size()) {
        view.item = hand.item;
        view.item_count = hand.count;
    }
    view.wants_box = is_in && !view.drawing && !view.item;
    // A second box of the same colour is worth waiting for, and a third seldom comes.
    for (std::size_t box = 0; view.item && box < file_.boxes.size(); ++box) {
        const std::vector<std::uint8_t>& levels = box_items_[box];
        view.wants_box |= file_.boxes[box].levels && levels.size() > 1 && levels.front() == hand.item;
    }
    if (file_.mode == Mode::battle && file_.lives != 0) {
        view.lives = hand.lives;
    }
    if (is_in && hand.active_item < file_.items.size()) {
        view.aura = hand.active_item;
    }
    return view;
}

}  // namespace kartstep
