#include "tests/bench/speed/bullet_cars.hpp"

#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <span>

#include "codec/to_double.hpp"

namespace kartstep::bench {
namespace {

// Metres, kilograms, seconds and radians. A car is about our kart's size, and faces +Z.
constexpr btScalar gravity = 9.81F;
constexpr btScalar mass = 200;
constexpr btScalar half_width = 0.5F;
constexpr btScalar half_height = 0.15F;
constexpr btScalar half_length = 0.7F;
constexpr btScalar wheel_radius = 0.25F;
constexpr btScalar spring_length = 0.3F;
constexpr btScalar drop_height = 0.7F;

constexpr btScalar top_speed = 24;
constexpr btScalar cornering = 12;  ///< m/s² that the driver asks of the tyres.
constexpr btScalar braking = 5;
constexpr btScalar acceleration = 6;
constexpr btScalar steering_max = 0.6F;
constexpr btScalar pace_min = 5;
constexpr btScalar stray_max = 12;  ///< Metres from the line at which a car stops making progress.
constexpr int stalled_ticks_max = 2 * BulletCircuit::ticks_per_second;

btScalar scalar(Fixed value) {
    return static_cast<btScalar>(to_double(value));
}

btVector3 vector(Vec3 v) {
    return {scalar(v.x), scalar(v.y), scalar(v.z)};
}

struct Waypoint {
    btVector3 position;
    btVector3 direction;
    btScalar spacing;
    btScalar speed;  ///< Slow enough for this bend and for those to come.
};

std::vector<Waypoint> plan_waypoints(std::span<const LinePoint> line) {
    std::vector<Waypoint> points;
    for (const LinePoint& point : line) {
        const btScalar bend = std::max(std::abs(scalar(point.curvature)), 1e-4F);
        points.push_back({vector(point.position), vector(at_height(point.direction, {})),
                          scalar(point.spacing), std::min(top_speed, std::sqrt(cornering / bend))});
    }
    // Twice round, so that braking carries back over the finish line.
    for (std::size_t next = 2 * points.size(); next > 0; --next) {
        Waypoint& point = points[(next - 1) % points.size()];
        const btScalar then = points[next % points.size()].speed;
        point.speed = std::min(point.speed, std::sqrt(then * then + 2 * braking * point.spacing));
    }
    return points;
}

btVector3 inertia_of(const btCollisionShape& shape) {
    btVector3 inertia;
    shape.calculateLocalInertia(mass, inertia);
    return inertia;
}

/// A raycast vehicle, and a driver that aims a little way along the line.
class Car {
public:
    Car(btDynamicsWorld& world, std::span<const Waypoint> line, const GridSlot& slot)
        : world_{world}, line_{line}, raycaster_{&world}, vehicle_{tuning_, &body_, &raycaster_} {
        tuning_.m_suspensionStiffness = 40;
        tuning_.m_suspensionCompression = 4.4F;
        tuning_.m_suspensionDamping = 4.4F;
        tuning_.m_frictionSlip = 3;
        vehicle_.setCoordinateSystem(0, 1, 2);
        for (const btScalar z : {half_length, -half_length}) {
            for (const btScalar x : {half_width, -half_width}) {
                vehicle_
                    .addWheel({x, 0, z}, {0, -1, 0}, {-1, 0, 0}, spring_length, wheel_radius, tuning_, z > 0)
                    .m_rollInfluence = 0.1F;
            }
        }
        body_.setActivationState(DISABLE_DEACTIVATION);
        body_.setDamping(0, 0.5F);
        const btVector3 ground = vector(slot.ground.position());
        set_down(ground, vector(at_height(direction(slot.heading), {})));
        const auto distance = [&](const Waypoint& point) { return point.position.distance2(ground); };
        first_point_ = static_cast<std::size_t>(std::ranges::min_element(line, {}, distance) - line.begin());
        world.addRigidBody(&body_);
        world.addAction(&vehicle_);
    }

    Car(const Car&) = delete;
    Car& operator=(const Car&) = delete;

    ~Car() {
        world_.removeAction(&vehicle_);
        world_.removeRigidBody(&body_);
    }

    void drive() {
        follow_line();
        const btScalar speed = body_.getLinearVelocity().length();
        const btVector3 aim =
            body_.getWorldTransform().invXform(ahead(2 + static_cast<std::size_t>(speed / 8)).position);
        // The arc through the aim, for this wheelbase.
        const btScalar steering = std::clamp(4 * half_length * aim.x() / std::max(aim.length2(), 1.0F),
                                             -steering_max, steering_max);
        const btScalar excess = speed - ahead(1).speed;
        for (int wheel = 0; wheel < vehicle_.getNumWheels(); ++wheel) {
            vehicle_.setSteeringValue(vehicle_.getWheelInfo(wheel).m_bIsFrontWheel ? steering : 0, wheel);
            vehicle_.applyEngineForce(excess < 0 ? mass * acceleration / 4 : 0, wheel);
            // Bullet takes a brake as an impulse a tick.
            vehicle_.setBrake(excess > 0.5F ? mass * 2 * braking / 4 / BulletCircuit::ticks_per_second : 0,
                              wheel);
        }
    }

    [[nodiscard]] int laps() const { return static_cast<int>(points_passed_ / line_.size()); }
    [[nodiscard]] double metres() const { return metres_; }
    [[nodiscard]] int recoveries() const { return recoveries_; }

private:
    [[nodiscard]] const Waypoint& ahead(std::size_t points) const {
        return line_[(first_point_ + points_passed_ + points) % line_.size()];
    }

    /// A point counts only when the car drives past it, and a recovery gains no ground.
    void follow_line() {
        const btVector3 offset = body_.getCenterOfMassPosition() - ahead(1).position;
        if (offset.dot(ahead(1).direction) > 0 && offset.length2() < stray_max * stray_max) {
            metres_ += ahead(0).spacing;
            ++points_passed_;
            stalled_ticks_ = 0;
        } else if (++stalled_ticks_ > stalled_ticks_max) {
            set_down(ahead(0).position, ahead(0).direction);
            ++recoveries_;
            stalled_ticks_ = 0;
        }
    }

    void set_down(const btVector3& ground, const btVector3& forward) {
        const btQuaternion heading{{0, 1, 0}, std::atan2(forward.x(), forward.z())};
        body_.setCenterOfMassTransform(btTransform{heading, ground + btVector3{0, drop_height, 0}});
        body_.setLinearVelocity({0, 0, 0});
        body_.setAngularVelocity({0, 0, 0});
    }

    btDynamicsWorld& world_;
    std::span<const Waypoint> line_;
    btBoxShape shape_{{half_width, half_height, half_length}};
    btRigidBody body_{mass, nullptr, &shape_, inertia_of(shape_)};
    btRaycastVehicle::btVehicleTuning tuning_;
    btDefaultVehicleRaycaster raycaster_;
    btRaycastVehicle vehicle_;
    std::size_t first_point_ = 0;
    std::size_t points_passed_ = 0;
    double metres_ = 0;
    int stalled_ticks_ = 0;
    int recoveries_ = 0;
};

}  // namespace

struct BulletCircuit::Mesh {
    btTriangleMesh triangles;
    std::unique_ptr<btBvhTriangleMeshShape> shape;
};

BulletCircuit::BulletCircuit(const Track& track, const RacingLine& line)
    : track_{track}, line_{line}, mesh_{std::make_unique<Mesh>()} {
    const TrackData& data = track.data();
    for (const Point vertex : data.vertices) {
        mesh_->triangles.findOrAddVertex(vector(vertex.position()), false);
    }
    for (const Triangle& triangle : data.triangles) {
        const auto [a, b, c] = triangle.corners;
        mesh_->triangles.addTriangleIndices(static_cast<int>(a), static_cast<int>(b), static_cast<int>(c));
    }
    constexpr bool quantised = true;
    mesh_->shape = std::make_unique<btBvhTriangleMeshShape>(&mesh_->triangles, quantised);
}

BulletCircuit::~BulletCircuit() = default;

BulletResult BulletCircuit::race(std::size_t cars, int laps) const {
    btRigidBody ground{0, nullptr, mesh_->shape.get()};
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
    world.setGravity({0, -gravity, 0});
    world.setForceUpdateAllAabbs(false);
    world.addRigidBody(&ground);

    const std::vector<Waypoint> waypoints = plan_waypoints(line_.route(0));
    std::deque<Car> grid;
    for (const GridSlot& slot : std::span{track_.data().grid}.first(cars)) {
        grid.emplace_back(world, waypoints, slot);
    }

    const double seconds_max = laps * to_double(track_.driveline().lap_length()) / pace_min;
    BulletResult result;
    for (int tick = 0; !result.finished && tick < seconds_max * ticks_per_second; ++tick) {
        std::ranges::for_each(grid, &Car::drive);
        world.stepSimulation(1.0F / ticks_per_second, 0);
        result.car_ticks += static_cast<std::int64_t>(cars);
        result.finished = std::ranges::all_of(grid, [&](const Car& car) { return car.laps() >= laps; });
    }
    for (const Car& car : grid) {
        result.recoveries += car.recoveries();
        result.mean_speed += car.metres() * ticks_per_second / static_cast<double>(result.car_ticks);
    }
    return result;
}

}  // namespace kartstep::bench
