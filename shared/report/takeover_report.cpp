#include "report/takeover_report.hpp"

#include <fmt/format.h>

#include <utility>

#include "codec/text.hpp"

namespace kartstep {

Json takeovers_json(std::span<const Takeover> takeovers) {
    Json list = Json::array();
    for (const auto& [tick, kart, player] : takeovers) {
        Json entry;
        entry.set("tick", tick)
            .set("kart", kart)
            .set("name", player.name)
            .set("player_id", player.id.empty() ? Json{} : Json{player.id});
        list.push(std::move(entry));
    }
    return list;
}

std::string takeovers_text(std::span<const Takeover> takeovers) {
    std::string text;
    for (const auto& [tick, kart, player] : takeovers) {
        text +=
            fmt::format("Kart {} was taken over at tick {} by '{}'{}\n", kart, tick, printable(player.name),
                        player.id.empty() ? "" : " (" + printable(player.id) + ")");
    }
    return text;
}

}  // namespace kartstep
