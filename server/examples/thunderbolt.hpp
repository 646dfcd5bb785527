#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "server/room.hpp"

namespace kartstep::examples {

/// A custom item. Each lap arms a kart with a thunderbolt, which one of the game's own buttons throws at
/// every kart ahead. Only the spins enter the race, as row commands, so clients and the verifier need none of
/// this code.
class Thunderbolt final : public RoomObserver {
public:
    static constexpr std::uint16_t throw_button = 1U << 8;

    /// For the game's display, a `Game` message of two bytes: one of these, and the kart.
    enum class News : std::uint8_t { armed, thrown };

    void on_start(Room& room) override;
    void on_join(Room& room, const MemberInfo& member, bool returning) override;
    void on_row(Room& room) override;
    void on_finish(Room& room, const std::shared_ptr<const RaceRecord>& record) override;

private:
    std::map<std::string, std::bitset<karts_max>> armed_;  ///< For each room that is racing.
};

}  // namespace kartstep::examples
