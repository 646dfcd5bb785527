#include "server/host/cup_report.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "report/text_table.hpp"

namespace kartstep {

Json cup_json(const std::optional<CupTable>& cup) {
    if (!cup) {
        return {};
    }
    Json karts = Json::array();
    std::uint32_t place = 0;
    for (const CupKart& row : cup->karts) {
        Json entry;
        entry.set("place", ++place)
            .set("kart", row.kart)
            .set("member", row.member != 0 ? Json{row.member} : Json{})
            .set("name", row.name)
            .set("player_id", row.player_id.empty() ? Json{} : Json{row.player_id})
            .set("team", row.team != 0 ? Json{row.team} : Json{})
            .set("points", row.points)
            .set("points_gained", row.gained);
        karts.push(std::move(entry));
    }
    Json teams = Json::array();
    place = 0;
    for (const CupTeam& row : cup->teams) {
        Json entry;
        entry.set("place", ++place)
            .set("team", row.team)
            .set("points", row.points)
            .set("points_gained", row.gained);
        teams.push(std::move(entry));
    }
    Json json;
    json.set("races_run", cup->races_run)
        .set("races", cup->races)
        .set("karts", std::move(karts))
        .set("teams", std::move(teams));
    return json;
}

std::string cup_text(const std::optional<CupTable>& cup) {
    if (!cup || cup->karts.empty()) {
        return {};
    }
    const auto team_name = [](std::uint8_t team) { return team != 0 ? fmt::format("team {}", team) : ""; };
    std::vector<TableRow> rows;
    const auto add_row = [&](std::size_t place, const std::string& name, const auto& row) {
        rows.push_back({std::to_string(place), name, team_name(row.team), std::to_string(row.points),
                        fmt::format("+{}", row.gained)});
    };
    for (std::size_t index = 0; index < cup->karts.size(); ++index) {
        add_row(index + 1, cup->karts[index].name, cup->karts[index]);
    }
    for (std::size_t index = 0; index < cup->teams.size(); ++index) {
        add_row(index + 1, "", cup->teams[index]);
    }
    return fmt::format("The cup after race {}{}:\n{}", cup->races_run,
                       cup->races != 0 ? fmt::format(" of {}", cup->races) : "",
                       text_table(std::move(rows), "><<>"));
}

}  // namespace kartstep
