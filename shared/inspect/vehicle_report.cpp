#include "inspect/vehicle_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "handling/tuning_fields.hpp"
#include "inspect/speed_run.hpp"
#include "report/text_table.hpp"

namespace kartstep {
namespace {

/// A key of a vehicle file: one value, or the elements of an array.
struct Entry {
    Field field;
    std::vector<std::int64_t> values;
};

std::vector<Entry> entries_of(const Tuning& tuning) {
    std::vector<Entry> entries;
    for (const FieldValue& value : tuning_fields(tuning, physics_version_latest)) {
        if (value.field.element <= 0) {
            entries.push_back({value.field, {}});
        }
        entries.back().values.push_back(value.raw);
    }
    return entries;
}

/// A pod's statistics with its upgrades, in the order of `pod::Part`; empty for other models.
std::vector<std::pair<std::string_view, double>> upgraded_statistics(const Tuning& tuning) {
    constexpr std::array<std::string_view, pod::part_count> names{
        "speed", "accel", "traction", "turning", "airbrake", "cooling", "repair"};
    std::vector<std::pair<std::string_view, double>> statistics;
    if (const auto* const own = std::get_if<pod::Tuning>(&tuning)) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            statistics.emplace_back(names[i], to_double(upgraded(*own, static_cast<pod::Part>(i))));
        }
    }
    return statistics;
}

bool has_grip(const Tuning& tuning) {
    return std::holds_alternative<grip::Tuning>(tuning);
}

/// JSON's escapes are TOML's too, but TOML also forbids a bare DEL.
std::string toml_string(std::string_view text) {
    std::string quoted;
    for (const char letter : Json{text}.text()) {
        quoted += letter == '\x7f' ? std::string{"\\u007f"} : std::string{letter};
    }
    return quoted;
}

std::string accepted_values(const Field& field) {
    if (field.notation == Notation::boolean) {
        return "true or false";
    }
    const std::string names = fmt::format("\"{}\"", fmt::join(field.choices, "\", \""));
    if (field.notation == Notation::choice) {
        return "one of " + names;
    }
    return fmt::format("{} to {}{}", field_text(field, field.min), field_text(field, field.max),
                       field.choices.empty() ? "" : ", or " + names);
}

std::string toml_line(const Entry& entry) {
    std::string value;
    for (const std::int64_t raw : entry.values) {
        value += (value.empty() ? "" : ", ") + field_text(entry.field, raw);
    }
    if (entry.field.element >= 0) {
        value = '[' + value + ']';
    } else if (entry.field.notation == Notation::choice) {
        value = toml_string(value);
    }
    return fmt::format("{:<26} # {} ({})\n", fmt::format("{} = {}", entry.field.name, value),
                       entry.field.help, accepted_values(entry.field));
}

std::string performance_comment(const Tuning& tuning, std::span<const Material> grounds) {
    std::vector<TableRow> rows{{"# surface", "top speed"}};
    for (const int percentage : Performance::percentages) {
        rows.back().push_back(fmt::format("{}%", percentage));
    }
    rows.back().emplace_back(has_grip(tuning) ? "grip" : "");
    for (const Material& ground : grounds) {
        const Performance performance = measure_performance(tuning, ground);
        rows.push_back({"# " + ground.name, fmt::format("{:.2f} m/s", performance.top_speed)});
        for (const std::optional<double> seconds : performance.seconds) {
            rows.back().push_back(seconds ? fmt::format("{:.2f} s", *seconds) : "> 10 min");
        }
        rows.back().push_back(has_grip(tuning) ? to_string(rate_ground(tuning, ground)) : "");
    }
    const std::string text =
        "# At full throttle on level ground: the top speed, and the time from rest to shares of it.\n" +
        text_table(std::move(rows), "<>");
    std::string statistics;
    for (const auto& [name, value] : upgraded_statistics(tuning)) {
        statistics +=
            fmt::format("{} {} {:g}", statistics.empty() ? "#\n# With upgrades:" : ",", name, value);
    }
    return statistics.empty() ? text : text + statistics + '\n';
}

/// The double nearest to a decimal, which JSON prints as that decimal again.
Json json_number(const std::string& text) {
    double number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

Json json_value(const Field& field, std::int64_t raw) {
    switch (field.notation) {
        case Notation::boolean:
            return raw != 0;
        case Notation::integer:
            return raw;
        case Notation::choice:
            return field_text(field, raw);
        default:
            return json_number(field_text(field, raw));
    }
}

Json surface_json(const Tuning& tuning, const Material& ground) {
    const Performance performance = measure_performance(tuning, ground);
    Json json;
    json.set("top_speed_m_s", rounded_json(performance.top_speed));
    for (std::size_t i = 0; i < performance.seconds.size(); ++i) {
        const std::optional<double> seconds = performance.seconds[i];
        json.set(fmt::format("to_{}_percent_s", Performance::percentages[i]),
                 seconds ? rounded_json(*seconds) : Json{});
    }
    if (has_grip(tuning)) {
        json.set("grip", json_number(to_string(rate_ground(tuning, ground))));
    }
    return json;
}

}  // namespace

std::string vehicle_toml(const Vehicle& vehicle, std::span<const Material> grounds) {
    std::string text =
        fmt::format("{}\nname = {}\nmodel = \"{}\"\n\n", performance_comment(vehicle.tuning, grounds),
                    toml_string(vehicle.name), Models::names[vehicle.tuning.index()]);
    if (Models::is_exact[vehicle.tuning.index()]) {
        text +=
            std::holds_alternative<dkr::PlaneTuning>(vehicle.tuning)
                ? "# Only a cartridge has the plane's values, so all the built-in ones are ours, accel too.\n"
                : "# Only a cartridge has the values marked as ours; the built-in ones are invented.\n";
    }
    for (const Entry& entry : entries_of(vehicle.tuning)) {
        text += toml_line(entry);
    }
    return text;
}

Json vehicle_json(const Vehicle& vehicle, std::span<const Material> grounds) {
    Json tuning;
    for (const auto& [field, values] : entries_of(vehicle.tuning)) {
        Json elements = Json::array();
        for (const std::int64_t raw : values) {
            elements.push(json_value(field, raw));
        }
        tuning.set(field.name, field.element >= 0 ? std::move(elements) : json_value(field, values.front()));
    }
    Json surfaces;
    for (const Material& ground : grounds) {
        surfaces.set(ground.name, surface_json(vehicle.tuning, ground));
    }
    Json upgraded;
    for (const auto& [name, value] : upgraded_statistics(vehicle.tuning)) {
        upgraded.set(name, rounded_json(value));
    }
    Json json;
    json.set("name", vehicle.name)
        .set("model", Models::names[vehicle.tuning.index()])
        .set("tuning", std::move(tuning))
        .set("surfaces", std::move(surfaces))
        .set("upgraded", std::move(upgraded));
    return json;
}

Json rounded_json(double value) {
    return std::round(value * 1000) / 1000;
}

}  // namespace kartstep
