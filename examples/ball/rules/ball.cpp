// Two teams push a ball into each other's goal until the clock runs out.

#include <array>
#include <cstddef>
#include <cstdint>
#include <kartstep/rules/linked_games.hpp>
#include <kartstep/rules/rules_with.hpp>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace kartstep {
namespace {

// Lengths are in metres, and speeds in metres a tick.
constexpr Fixed ball_radius = 1.25_fx;
constexpr Fixed kick_reach = ball_radius + 1.5_fx;
constexpr Fixed goal_radius = 9_fx;
constexpr Fixed speed_max = 1.5_fx;
constexpr Fixed gravity = 0.015_fx;
constexpr Fixed rolling = 0.985_fx;  ///< The share of its speed that the ball keeps in a tick on the ground.

/// All that changes. Kartstep predicts, rolls back, hashes and sends whatever `describe` lists.
struct Ball {
    Vec3 position;
    Vec2 travel;
    Fixed climb;
    std::uint8_t kicker = 0;  ///< The kart that touched it last.

    static void describe(auto& self, auto&& visit) {
        constexpr Fixed edge = world_extent + 100_fx;
        visit(field::fixed("position.x", -edge, edge), self.position.x);
        visit(field::fixed("position.y", -edge, edge), self.position.y);
        visit(field::fixed("position.z", -edge, edge), self.position.z);
        visit(field::fixed("travel.x", -2_fx, 2_fx), self.travel.x);
        visit(field::fixed("travel.z", -2_fx, 2_fx), self.travel.z);
        visit(field::fixed("climb", -2_fx, 2_fx), self.climb);
        visit(field::integer("kicker", 0, karts_max - 1), self.kicker);
    }

    friend bool operator==(const Ball&, const Ball&) = default;
};

/// 0 or 1: the goal that a kart defends.
std::size_t side_of(const Race& race, std::size_t kart) {
    return race.setup().karts[kart].team == 2 ? 1 : 0;
}

/// The karts that touch the ball knock it away.
void kick(RulesContext& context, Ball& ball) {
    context.for_each_active([&](std::size_t kart) {
        const Body& body = context.kart(kart).body;
        const Vec3 offset = ball.position - body.position;
        const Vec2 away = normalized(flat(offset));
        const Fixed closing = dot(body.travel - ball.travel, away);
        if (length(offset) < kick_reach && closing > 0_fx) {
            ball.travel = limited(ball.travel + away * (closing * 1.6_fx), speed_max);
            ball.climb = min(closing / 5, speed_max);
            ball.kicker = static_cast<std::uint8_t>(kart);
        }
    });
}

/// Moves the ball for a tick. False if it has left the pitch.
bool roll(RulesContext& context, Ball& ball) {
    ball.climb = max(ball.climb - gravity, -speed_max);
    const SphereMove move =
        context.sweep_sphere(ball.position, at_height(ball.travel, ball.climb), ball_radius);
    ball.position = move.position;
    if (move.wall_normal) {
        const Vec2 normal = *move.wall_normal;
        ball.travel = limited(ball.travel - normal * (dot(ball.travel, normal) * 1.8_fx), speed_max);
    }
    if (move.on_floor) {
        ball.travel = ball.travel * rolling;
        ball.climb = abs(ball.climb) / 2;
    }
    return !move.lost;
}

/// Its members never change: every client and every tick share them.
class BallGame final : public RulesWith<Ball> {
public:
    BallGame(Vec3 centre, std::vector<Marker> goals) : centre_{centre}, goals_{std::move(goals)} {}

    /// A setup may come from anyone, so this refuses what the rules cannot play.
    static Result<std::shared_ptr<const Rules>> make(const Race& race) {
        std::vector<Marker> centres;
        std::vector<Marker> goals;
        for (const Marker& marker : race.track().data().markers) {
            if (marker.name == "centre") {
                centres.push_back(marker);
            } else if (marker.name == "goal") {
                goals.push_back(marker);
            }
        }
        if (centres.size() != 1 || goals.size() != 2 || race.setup().teams != 2) {
            return Problem{"ball needs two teams, and a track with one @centre and two @goal, such as bowl"};
        }
        return {std::make_shared<const BallGame>(centres[0].position.position(), std::move(goals))};
    }

    void start(RulesContext& context) const override { kick_off(context); }

    void after_moving(RulesContext& context) const override {
        Ball& ball = state_of(context);
        kick(context, ball);
        if (!roll(context, ball)) {
            drop(context);
        }
        for (std::size_t side = 0; side < goals_.size(); ++side) {
            if (length(flat(ball.position - goal(side))) < goal_radius) {
                // A snapshot may hold any value that `describe` allows, even a kart that this race lacks.
                const std::size_t scorer = ball.kicker % context.race().kart_count();
                context.add_score(scorer, side_of(context.race(), scorer) == side ? -1 : 1);
                kick_off(context);
            }
        }
    }

    [[nodiscard]] bool is_over(const Race& race, const RaceState& state) const override {
        return view(race, state).ticks_left == 0U;
    }

    void rank(const Race& race, const RaceState& state, std::span<Standing> table) const override {
        rank_by_score(race, state, table);
    }

    // The rest is what renderers, bots and exports see.

    [[nodiscard]] std::span<const ObjectKind> kinds() const override { return kinds_; }

    void list_objects(const Race& /*race*/, const RaceState& state, const Area& area,
                      std::vector<GameObject>& objects) const override {
        const Ball& ball = state_of(state);
        for (const GameObject& object : {
                 GameObject{.position = ball.position, .travel = at_height(ball.travel, ball.climb)},
                 GameObject{.id = 1, .kind = 1, .position = goal(0), .heading = goals_[0].heading},
                 GameObject{.id = 2, .kind = 1, .position = goal(1), .heading = goals_[1].heading},
             }) {
            if (area.holds(object.position)) {
                objects.push_back(object);
            }
        }
    }

    /// A bot heads for a point behind the ball, which draws nearer to the ball as the bot does.
    [[nodiscard]] KartView view_of(const Race& race, const RaceState& state,
                                   std::size_t kart) const override {
        const Vec3 ball = state_of(state).position;
        const Vec2 shot = normalized(flat(goal(1 - side_of(race, kart)) - ball));
        const Fixed run_up = min(length(ball - state.karts[kart].body.position) / 2, 8_fx);
        return {.wants_box = false, .goal = ball - at_height(shot * run_up, ball_radius)};
    }

    [[nodiscard]] GameView view(const Race& race, const RaceState& state) const override {
        const std::uint32_t limit = race.setup().time_limit_ticks;
        const std::uint32_t played = ticks_raced(race, state);
        return {.ranks_by_score = true, .ticks_left = played < limit ? limit - played : 0};
    }

private:
    [[nodiscard]] Vec3 goal(std::size_t side) const { return goals_[side].position.position(); }

    /// Somewhere on the half-way line, so that no two kick-offs are alike.
    void drop(RulesContext& context) const {
        const Vec2 across = right_of(direction(goals_[0].heading));
        const Fixed aside = context.random().between(-6_fx, 6_fx);
        state_of(context) = {.position = centre_ + at_height(across * aside, 4_fx)};
    }

    /// Lines each team up in its own half, facing as its goal does, and holds it there for a second.
    void kick_off(RulesContext& context) const {
        drop(context);
        std::array<int, 2> placed{};
        for (std::size_t kart = 0; kart < context.race().kart_count(); ++kart) {
            const std::size_t side = side_of(context.race(), kart);
            const Vec2 home = normalized(flat(goal(side) - centre_));
            const int nth = placed[side]++;
            const Fixed aside = Fixed::whole(nth % 2 == 0 ? 2 + 2 * nth : -2 * nth);
            context.apply(kart,
                          Effect{.kind = EffectKind::place,
                                 .ticks = ticks_per_second,
                                 .vector = centre_ + at_height(home * 22_fx + right_of(home) * aside, 1_fx),
                                 .heading = goals_[side].heading});
        }
    }

    Vec3 centre_;
    std::vector<Marker> goals_;
    std::array<ObjectKind, 2> kinds_{{
        {.name = "ball", .look = Look::ball, .radius = kick_reach, .size = ball_radius},
        {.name = "goal", .look = Look::ring, .colour = 0xffd040, .radius = goal_radius, .size = goal_radius},
    }};
};

}  // namespace

std::vector<Game> linked_games() {
    return {{.name = "ball",
             .id = "example.ball",
             .version = 1,
             .make_rules = BallGame::make,
             .clock_ticks = 3 * 60 * ticks_per_second,
             .teams = 2}};
}

}  // namespace kartstep
