#include "rules/game_file.hpp"

#include <algorithm>
#include <utility>

#include "handling/tuning_fields.hpp"
#include "rules/file_rules.hpp"

namespace kartstep {
namespace {

/// A number is itself; a text or a list is its length, and then its bytes or its entries.
struct Packer {
    std::vector<std::int64_t> values;

    void operator()(const Field& /*field*/, const auto& value) { values.push_back(to_raw(value)); }
    void operator()(const TextKey& /*key*/, const std::string& text) {
        values.push_back(std::ssize(text));
        for (const char letter : text) {
            values.push_back(static_cast<unsigned char>(letter));
        }
    }
    template <class Entry>
    void operator()(const ListKey& /*key*/, const std::vector<Entry>& list) {
        values.push_back(std::ssize(list));
        for (const Entry& entry : list) {
            Entry::describe(entry, *this);
        }
    }
};

struct Unpacker {
    std::span<const std::int64_t> values;
    bool damaged = false;

    std::int64_t take(std::int64_t min, std::int64_t max) {
        damaged |= values.empty() || values.front() < min || values.front() > max;
        return damaged ? min : std::exchange(values, values.subspan(1)).front();
    }
    std::size_t take_size(std::size_t max) {
        return static_cast<std::size_t>(take(0, static_cast<std::int64_t>(max)));
    }

    template <class Value>
    void operator()(const Field& field, Value& value) {
        value = from_raw<Value>(take(field.min, field.max));
    }
    void operator()(const TextKey& /*key*/, std::string& text) {
        text.resize(take_size(TextKey::bytes_max));
        for (char& letter : text) {
            letter = static_cast<char>(take(0, 255));
        }
    }
    template <class Entry>
    void operator()(const ListKey& key, std::vector<Entry>& list) {
        list.resize(take_size(key.size_max));
        for (Entry& entry : list) {
            Entry::describe(entry, *this);
        }
    }
};

/// Walks a file, and keeps its first mistake.
class Checker {
public:
    explicit Checker(const GameFile& file) : file_{file} {}

    void operator()(const Field& field, const auto& value) {
        if (const std::optional<Problem> wrong = check_field(field, to_raw(value))) {
            require(false, field.name, wrong->message.substr(field.name.size() + 1));
        }
    }
    void operator()(const TextKey& key, const std::string& text) {
        require(!text.empty() && text.size() <= TextKey::bytes_max, key.name,
                "must be a text of 1 to 64 bytes");
    }
    template <class Entry>
    void operator()(const ListKey& key, const std::vector<Entry>& list) {
        require(list.size() <= key.size_max, key.name,
                "may have at most " + std::to_string(key.size_max) + " entries");
        for (std::size_t i = 0; i < list.size() && !problem; ++i) {
            path_.push_back({key.name, i});
            Entry::describe(list[i], *this);
            check_sense(list[i]);
            path_.pop_back();
        }
    }

    void check_sense(const GameFile& file) {
        require(file.teams != 1, "teams", "must be 0, or 2 or more");
        const bool can_hit = !file.hazards.empty() || std::ranges::any_of(file.items, reaches_others);
        require(file.mode != Mode::battle || can_hit, "mode", "is a battle, but nothing can hit a kart");
        require(file.items.empty() || !file.boxes.empty(), "items",
                "can never be had, since there are no boxes");
    }

    std::optional<GameFileProblem> problem;

private:
    static bool reaches_others(const ItemSpec& item) {
        return item.flight != Flight::none || item.strikes || item.hits_on_touch || item.blast > Fixed{};
    }

    void require(bool holds, std::string_view key, std::string cause) {
        if (!holds && !problem) {
            problem = {path_, std::move(cause)};
            problem->path.push_back({key});
        }
    }

    void check_sense(const Waypoint& /*point*/) {}

    void check_sense(const EffectSpec& spec) {
        const auto strength_is = [&](bool holds, std::string_view what) {
            require(holds, "strength",
                    "of " + std::string{effect_names[static_cast<std::size_t>(spec.effect)]} + " must be " +
                        std::string{what});
        };
        const Fixed strength = spec.strength;
        const bool whole = strength == Fixed::whole(strength.floor());
        switch (spec.effect) {
            case EffectKind::boost:
                strength_is(whole && strength >= Fixed{} && strength <= 3_fx, "a level of 1, 2 or 3");
                break;
            case EffectKind::slow:
                strength_is(strength > Fixed{} && strength <= Effects::slowing_max,
                            "over 0, and at most 0.9");
                break;
            case EffectKind::spin:
            case EffectKind::stun:
                strength_is(strength >= Fixed{} && strength <= 1_fx, "from 0 to 1");
                break;
            case EffectKind::shield:
                strength_is(whole && strength >= Fixed{} && strength <= 255_fx,
                            "a whole number from 0 to 255");
                break;
            case EffectKind::impulse:
            case EffectKind::eliminate:
                strength_is(strength == Fixed{}, "left out");
                break;
            case EffectKind::place:
                break;
        }
        const bool pushes = spec.forward != Fixed{} || spec.up != Fixed{};
        require(pushes || spec.effect != EffectKind::impulse, "effect",
                "is an impulse, which needs forward or up");
        require(!pushes || spec.effect == EffectKind::impulse, spec.up != Fixed{} ? "up" : "forward",
                "is only for an impulse");
    }

    void check_sense(const DrawSpec& draw) {
        require(file_.find_item(draw.item).has_value(), "item",
                "names '" + draw.item + "', which is not among the items");
    }

    void check_sense(const BoxSpec& box) {
        require(!box.gives.empty(), "gives", "must name at least one item");
        for (const auto& [weight, place] :
             {std::pair{&DrawSpec::first, "first"}, std::pair{&DrawSpec::middle, "middle"},
              std::pair{&DrawSpec::last, "last"}}) {
            require(box.levels || std::ranges::count(box.gives, 0, weight) < std::ssize(box.gives), "gives",
                    std::string{"has nothing whose weight `"} + place + "` is over 0");
        }
    }

    void check_sense(const ItemSpec& item) {
        require(&file_.items[file_.find_item(item.appearance.name).value_or(0)] == &item, "name",
                "is that of an earlier item");
        const bool harms =
            !item.hit.effects.empty() || item.hit.dkr_hit != DkrHit::none || item.hit.bananas != 0;
        require(!harms || reaches_others(item), "hit",
                "can never happen: give the item a flight, a blast, strikes or hits_on_touch");
        require(
            reaches_others(item) || !item.user.empty() || item.pull != Pull::none, "name",
            "is of an item that does nothing: give it user effects, a flight, a blast, a pull, strikes or "
            "hits_on_touch");
        const bool seeks = item.flight == Flight::home || item.flight == Flight::course;
        require((!seeks && item.pull == Pull::none) || (item.aim != Aim::all && item.aim != Aim::all_ahead),
                "aim", "must be one kart, for an item that homes or pulls");
        require(!seeks || item.speed > Fixed{}, "speed", "must be over 0 for an item that homes");
    }

    void check_sense(const HazardSpec& /*hazard*/) {}

    const GameFile& file_;
    std::vector<KeyStep> path_;
};

}  // namespace

std::optional<std::size_t> GameFile::find_item(std::string_view name) const {
    const auto found =
        std::ranges::find_if(items, [&](const ItemSpec& item) { return item.appearance.name == name; });
    return found != items.end() ? std::optional{static_cast<std::size_t>(found - items.begin())}
                                : std::nullopt;
}

std::optional<GameFileProblem> check(const GameFile& file) {
    Checker checker{file};
    GameFile::describe(file, checker);
    checker.check_sense(file);
    return checker.problem;
}

std::string to_string(const GameFileProblem& problem) {
    std::string text;
    for (const auto& [key, index] : problem.path) {
        text +=
            (text.empty() ? "" : ".") + std::string{key} + (index ? '[' + std::to_string(*index) + ']' : "");
    }
    return text + ' ' + problem.cause;
}

Result<Game> compile(std::string name, const GameFile& file) {
    if (const std::optional<GameFileProblem> problem = check(file)) {
        return Problem{to_string(*problem)};
    }
    Packer packer;
    GameFile::describe(file, packer);
    if (packer.values.size() > Game::values_max) {
        return Problem{"the game compiles to more than 16,384 values; shorten its names"};
    }
    return Game{.name = std::move(name),
                .id = std::string{GameFile::rules_id},
                .version = GameFile::rules_version,
                .values = std::move(packer.values),
                .make_rules = FileRules::make,
                .clock_ticks = file.mode == Mode::battle ? ticks_in(file.clock) : 0,
                .teams = file.teams};
}

Result<GameFile> decompile(std::span<const std::int64_t> values) {
    GameFile file;
    Unpacker unpacker{values};
    GameFile::describe(file, unpacker);
    if (unpacker.damaged || !unpacker.values.empty()) {
        return Problem{"the game is malformed"};
    }
    if (const std::optional<GameFileProblem> problem = check(file)) {
        return Problem{"the game's " + to_string(*problem)};
    }
    return file;
}

}  // namespace kartstep
