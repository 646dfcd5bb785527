#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "handling/bench.hpp"
#include "race/row.hpp"
#include "race/setup.hpp"
#include "rules/file_rules.hpp"

// Work for a platform that has only the core, as a list of integers. One function for each type both writes
// and reads it. A script is made and used by one version of the source, so it is no stable format.

namespace kartstep::determinism {

using Hashes = std::vector<std::uint64_t>;

struct BakeJob {
    std::string name;  ///< Of a built-in track.
    Hashes expected;
};

struct TraceJob {
    struct Step {
        BenchTick tick;  ///< Without its wheels.
        std::array<std::optional<Material>, 4> wheels;
    };

    std::string name;
    Tuning tuning;
    Cheats cheats;
    BenchWorld world;
    std::vector<Step> steps;
    Hashes expected;
};

struct RaceJob {
    std::string name;
    TrackData track;
    Setup setup;
    std::vector<Row> rows;
    Hashes expected;
};

struct Script {
    std::vector<BakeJob> bakes;
    std::vector<TraceJob> traces;
    std::vector<RaceJob> races;
};

class Archive {
public:
    /// For writing.
    Archive() = default;
    /// For reading. Past the end it reads zeros, and is no longer `used_up`.
    explicit Archive(std::vector<std::int64_t> words) : words_{std::move(words)}, reading_{true} {}

    template <class... Values>
    void operator()(Values&... values) {
        (transfer(values), ...);
    }

    [[nodiscard]] const std::vector<std::int64_t>& words() const { return words_; }
    [[nodiscard]] bool used_up() const { return next_ == words_.size(); }

private:
    template <class Value>
        requires std::integral<Value> || std::is_enum_v<Value> || requires(Value value) { value.raw(); }
    void transfer(Value& value) {
        if (reading_) {
            value = from_raw<Value>(next_ < words_.size() ? words_[next_] : 0);
            ++next_;
        } else {
            words_.push_back(to_raw(value));
        }
    }

    void transfer(char& letter) {
        auto byte = static_cast<unsigned char>(letter);
        transfer(byte);
        letter = static_cast<char>(byte);
    }

    template <std::ranges::range List>
    void transfer(List& list) {
        if constexpr (requires { list.resize(0); }) {
            std::size_t size = list.size();
            transfer(size);
            list.resize(size);
        }
        for (auto& item : list) {
            transfer(item);
        }
    }

    template <class Value>
    void transfer(std::optional<Value>& maybe) {
        bool present = maybe.has_value();
        transfer(present);
        if (present) {
            transfer(maybe ? *maybe : maybe.emplace());
        }
    }

    void transfer(Tuning& tuning) {
        std::size_t model = tuning.index();
        transfer(model);
        if (reading_) {
            tuning = default_tuning(model);
        }
        with_model(tuning, [this]<class M>(M, auto& own) {
            M::Tuning::describe(own, [this](const Field&, auto& value) { this->transfer(value); });
        });
    }

    void transfer(Point& it) { (*this)(it.x, it.y, it.z); }
    void transfer(Material& it) {
        (*this)(it.name, it.surface, it.friction.digits, it.friction.exponent, it.speed_factor, it.zipper,
                it.rescue);
    }
    void transfer(Triangle& it) { (*this)(it.corners, it.material); }
    void transfer(DrivelineNode& it) { (*this)(it.centre, it.left, it.right, it.run_off); }
    void transfer(Branch& it) { (*this)(it.from, it.to, it.nodes, it.for_bots); }
    void transfer(GridSlot& it) { (*this)(it.ground, it.heading); }
    void transfer(Pickup& it) { (*this)(it.ground, it.kind); }
    void transfer(Marker& it) { (*this)(it.name, it.position, it.heading, it.pitch, it.roll); }
    void transfer(TrackData& it) {
        (*this)(it.materials, it.vertices, it.triangles, it.loop, it.branches, it.grid, it.pickups,
                it.gravity, it.layout, it.start_node, it.finish_node, it.checkpoints, it.markers);
    }
    void transfer(Cheats& it) { (*this)(it.vitamin_b, it.bogus_bananas); }
    void transfer(Vehicle& it) { (*this)(it.tuning); }
    void transfer(Entrant& it) { (*this)(it.vehicle, it.grid_slot, it.team, it.is_player); }
    void transfer(Game& it) {
        (*this)(it.name, it.id, it.version, it.values);
        it.make_rules = it.id == GameFile::rules_id ? FileRules::make : nullptr;
    }
    void transfer(Setup& it) {
        (*this)(it.physics_version, it.seed, it.laps, it.countdown_ticks, it.time_limit_ticks,
                it.finish_window_ticks, it.vehicles, it.karts, it.cheats, it.kart_contacts, it.pickups,
                it.game, it.teams, it.player_window_ticks, it.secret_draws);
    }
    void transfer(Input& it) { (*this)(it.x, it.y, it.buttons); }
    void transfer(Command& it) { (*this)(it.kind, it.kart, it.values, it.ticks); }
    void transfer(Row& it) { (*this)(it.inputs, it.commands, it.command_count); }
    void transfer(BenchTick& it) {
        (*this)(it.input, it.pitch, it.bananas, it.boost, it.on_oil, it.boost_start, it.start_speed,
                it.wall_degrees, it.ground, it.hit, it.countdown);
    }
    void transfer(Float3& it) { (*this)(it.x, it.y, it.z); }
    void transfer(BenchWorld::Triangle& it) { (*this)(it.corners, it.ground); }
    void transfer(BenchWorld& it) { (*this)(it.triangles, it.start, it.heading, it.seed, it.ceiling); }
    void transfer(TraceJob::Step& it) { (*this)(it.tick, it.wheels); }
    void transfer(BakeJob& it) { (*this)(it.name, it.expected); }
    void transfer(TraceJob& it) { (*this)(it.name, it.tuning, it.cheats, it.world, it.steps, it.expected); }
    void transfer(RaceJob& it) { (*this)(it.name, it.track, it.setup, it.rows, it.expected); }
    void transfer(Script& it) { (*this)(it.bakes, it.traces, it.races); }

    std::vector<std::int64_t> words_;
    std::size_t next_ = 0;
    bool reading_ = false;
};

}  // namespace kartstep::determinism
