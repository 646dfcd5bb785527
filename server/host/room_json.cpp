#include <utility>

#include "codec/text.hpp"
#include "net/udp/socket.hpp"
#include "server/host/admin_json.hpp"
#include "server/host/cup_report.hpp"

// The part of admin_json.hpp that describes a room.

namespace kartstep {
namespace {

Json byte_list(const Bytes& numbers) {
    Json list = Json::array();
    for (const std::uint8_t number : numbers) {
        list.push(number);
    }
    return list;
}

double milliseconds_in(Duration time) {
    return static_cast<double>(time.count()) / 1e3;
}

Json member_json(const MemberStatus& member) {
    const auto while_connected = [&](Json value) { return member.connected ? std::move(value) : Json{}; };
    Json json;
    json.set("member", member.info.id)
        .set("name", member.info.player.name)
        .set("player_id", member.info.player.id)
        .set("seats", std::uint64_t{member.info.seats})
        .set("karts", byte_list(member.info.karts))
        .set("teams", byte_list(member.teams))
        .set("connected", member.connected)
        .set("ready", member.ready)
        .set("address", while_connected(to_text(member.address)))
        .set("round_trip_ms", while_connected(milliseconds_in(member.round_trip)))
        .set("loss_ratio", while_connected(member.loss / 65'536.0))
        .set("input_margin_ms", while_connected(milliseconds_in(member.input_margin)))
        .set("rollback_depth", while_connected(member.rollback_depth))
        .set("inputs_due", member.inputs.due_ticks)
        .set("inputs_late", member.inputs.late_ticks)
        .set("bot_takeovers", member.inputs.takeovers);
    return json;
}

}  // namespace

Json room_json(const RoomStatus& room) {
    Json members = Json::array();
    for (const MemberStatus& member : room.members) {
        members.push(member_json(member));
    }
    Json json;
    json.set("id", room.id)
        .set("phase", room_phase_names[static_cast<std::size_t>(room.phase)])
        .set("quick_match", room.quick_match)
        .set("strict", room.strict)
        .set("track", room.track_name)
        .set("laps", room.laps)
        .set("karts", std::uint64_t{room.karts})
        .set("seats", std::uint64_t{room.seats})
        .set("free_seats", std::uint64_t{room.free_seats})
        .set("race_number", room.race)
        .set("races", room.races)
        .set("race_id", room.race_id.empty() ? Json{} : Json{room.race_id})
        .set("tick", room.tick)
        .set("private", room.is_private)
        .set("host_member", room.host != 0 ? Json{room.host} : Json{})
        .set("room_data", to_hex(room.data))
        .set("cup", cup_json(room.cup))
        .set("members", std::move(members));
    return json;
}

}  // namespace kartstep
