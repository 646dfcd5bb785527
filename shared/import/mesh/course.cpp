#include "import/mesh/course.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/hints.hpp"
#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "import/mesh/settings.hpp"
#include "import/text_file.hpp"

namespace kartstep::mesh {
namespace {

constexpr std::array<std::string_view, 11> role_names{"banana", "boost", "oil",       "grid",
                                                      "finish", "ahead", "driveline", "branch",
                                                      "start",  "spawn", "checkpoint"};

/// A hint, if the first word of `name` or all its letters together are nearly one of our own names.
std::string hint_at_role(std::string_view name) {
    std::vector<std::string> known{role_names.begin(), role_names.end()};
    known.emplace_back("ignore");
    const auto is_no_letter = [](char letter) { return letter < 'a' || letter > 'z'; };
    std::string letters = lower_case(name);
    const std::string first_word{letters.begin(), std::ranges::find_if(letters, is_no_letter)};
    std::erase_if(letters, is_no_letter);
    const std::string hint = hint_for(letters, known);
    return hint.empty() ? hint_for(first_word, known) : hint;
}

bool is_plain_text(std::string_view text) {
    while (!text.empty()) {
        const Character character = take_character(text);
        if (!character.code || disturbs_display(*character.code)) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::optional<Role> role_named(std::string_view name) {
    const std::string lower = lower_case(name.substr(0, 16));
    const auto* const found =
        std::ranges::find(role_names, lower.substr(0, lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz")));
    return found == role_names.end() ? std::nullopt
                                     : std::optional{static_cast<Role>(found - role_names.data())};
}

std::string marker_name(std::string_view written) {
    std::string name{trimmed(without_copy_number(trimmed(written)))};
    std::ranges::replace(name, ' ', '_');
    return name;
}

std::optional<std::string> objection_to_marker(const std::string& name,
                                               const std::optional<std::vector<std::string>>& listed) {
    if (name.empty() || name.size() > name_bytes_max || !is_plain_text(name)) {
        return "a marker's name is 1 to 128 bytes of UTF-8 text";
    }
    if (listed && std::ranges::find(*listed, lower_case(name)) != listed->end()) {
        return std::nullopt;
    }
    if (const std::string hint = hint_at_role(name); !hint.empty()) {
        return "it seems to be misspelt" + hint +
               ". If it is a marker, list it under markers in the settings";
    }
    return listed ? std::optional<std::string>{"it is not among the markers that the settings list"}
                  : std::nullopt;
}

void Course::add_mark(Mark mark) {
    const bool is_pickup = mark.role < Role::grid;
    const auto alike = [&](const Mark& other) {
        return is_pickup ? other.role < Role::grid : other.role == mark.role;
    };
    // Starts and spawn points are counted where the layout uses them.
    const std::size_t most = is_pickup                       ? pickups_max
                             : mark.role == Role::checkpoint ? checkpoints_max
                             : mark.role >= Role::start      ? markers_max
                                                             : karts_max;
    if (static_cast<std::size_t>(std::ranges::count_if(marks, alike)) == most) {
        throw InputError{mark.place,
                         "is one too many; a track holds 256 pickups, 16 grid slots or spawn points, "
                         "32 checkpoints and 1,024 markers"};
    }
    marks.push_back(std::move(mark));
}

void Course::add_branch(Way branch) {
    if (branches.size() == branches_max) {
        throw InputError{branch.place, "is one too many; a track holds 32 branches"};
    }
    branches.push_back(std::move(branch));
}

bool Course::has(Role role) const {
    return std::ranges::find(marks, role, &Mark::role) != marks.end();
}

const Mark* Course::only(Role role) const {
    const Mark* found = nullptr;
    for (const Mark& mark : marks) {
        if (mark.role == role && std::exchange(found, &mark) != nullptr) {
            throw InputError{mark.place, "is the second of its kind; a track has one"};
        }
    }
    return found;
}

}  // namespace kartstep::mesh
