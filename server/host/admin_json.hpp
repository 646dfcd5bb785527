#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "net/token.hpp"
#include "report/json.hpp"
#include "server/host/catalog.hpp"
#include "server/rooms/status.hpp"

// The admin API's requests and answers, whatever carries them. docs/openapi.yaml describes the keys.
// The readers throw `OperationError`, for an unknown key too; an empty text is an empty object.

namespace kartstep {

[[nodiscard]] RoomSpec read_room_request(std::string_view json, const Catalog& catalog);
/// All but the server's key.
[[nodiscard]] Token read_token_request(std::string_view json, WallTime now);

/// A room and its players' tokens in one request, as docs/fleet.md describes.
struct MatchRequest {
    RoomSpec room;
    std::vector<Token> tokens;  ///< All but the server's key and the room.
};
[[nodiscard]] MatchRequest read_match_request(std::string_view json, const Catalog& catalog, WallTime now);

/// A fleet's request to start or end a room's race.
struct RaceControl {
    std::string room;
    bool starts = true;
};
[[nodiscard]] RaceControl read_race_control(std::string_view json);

[[nodiscard]] Json room_json(const RoomStatus& room);

}  // namespace kartstep
