// What the 3D view decides without OpenGL: the world's shape, materials' looks and the camera.

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <string>

#include "client/play/scene/camera.hpp"

namespace kartstep::play::scene {
namespace {

TrackPlan built_in_plan(const char* name) {
    kartstep_track* track = nullptr;
    BOOST_REQUIRE(kartstep_track_open(name, &track) == KARTSTEP_OK);
    TrackPlan plan = read_plan(track);
    kartstep_track_free(track);
    return plan;
}

/// A level yard 400 m square, with a wall across it at z = -20 and a roof 2 m up from z = 100 on.
TrackPlan yard_plan() {
    TrackPlan plan{.materials = {{.name = "road"}},
                   .loop = {{{150, 0, 0}, 5, 5}, {{150, 0, 50}, 5, 5}, {{180, 0, 25}, 5, 5}}};
    const auto add_sheet = [&](vec2 from, vec2 to) {  // Height and z.
        const auto first = static_cast<std::uint32_t>(plan.vertices.size());
        plan.vertices.insert(plan.vertices.end(), {{-200, from}, {200, from}, {200, to}, {-200, to}});
        plan.triangles.push_back({{first, first + 1, first + 2}, 0, from.y == to.y});
        plan.triangles.push_back({{first, first + 2, first + 3}, 0, from.y == to.y});
    };
    add_sheet({0, -200}, {0, 200});
    add_sheet({0, -20}, {10, -20});
    add_sheet({2, 100}, {2, 200});
    return plan;
}

struct Yard {
    Layers layers;
    World world{yard_plan(), layers};
    Camera camera;
};

Pattern floor_pattern(const Material& material) {
    return looks_of(material).value().floor.pattern;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(view)

BOOST_AUTO_TEST_CASE(what_a_material_does_counts_before_its_name) {
    BOOST_TEST((floor_pattern({.name = "Racetrack_GRASS.jpg"}) == Pattern::grass));
    BOOST_TEST((floor_pattern({.name = "grass.jpg", .surface = SurfaceClass::ice}) == Pattern::ice));
    BOOST_TEST((floor_pattern({.name = "grass.jpg", .zipper = true}) == Pattern::zipper));
    BOOST_TEST((floor_pattern({.name = "grass.jpg", .rescue = true}) == Pattern::hazard));
    BOOST_TEST((floor_pattern({.name = "sea-bed.jpg", .rescue = true}) == Pattern::water));
    BOOST_TEST((floor_pattern({.name = "office_seat.png"}) == Pattern::rough));
    BOOST_TEST((floor_pattern({.name = "trail.png"}) != floor_pattern({.name = "hand_rail.png"})));
    BOOST_TEST(!looks_of({.name = "dynamic_clouds.png"}).has_value());
    BOOST_TEST(looks_of({.name = "skyscraper.png"}).has_value());
    BOOST_TEST(looks_of({.name = "sky_road.png"}).has_value());
}

BOOST_AUTO_TEST_CASE(scenery_covers_none_of_a_track) {
    BOOST_TEST(!is_ribbon(yard_plan()));
    const TrackPlan plan = built_in_plan("flyover");
    BOOST_TEST(is_ribbon(plan));
    Layers layers;
    const World world{plan, layers};
    int covered = 0;
    for (const PlanTriangle& triangle : plan.triangles) {
        const auto [a, b, c] = plan.corners(triangle);
        const vec3 middle = (a + b + c) / 3.F;
        if (!triangle.wall) {
            const std::optional<Hit> hit = world.cast(middle + upward * 2.F, middle - upward);
            covered += hit && distance(hit->point, middle) < 0.05F ? 0 : 1;
        }
    }
    BOOST_TEST(covered == 0);
}

BOOST_FIXTURE_TEST_CASE(the_camera_stays_on_the_karts_side_of_walls_and_roofs, Yard) {
    camera.chase(world, {.position = {0, 0.75F, 0}}, 0.02F);
    BOOST_TEST(camera.eye().z < -4);
    BOOST_TEST(camera.eye().y > 2);

    camera.chase(world, {.position = {0, 0.75F, -18}}, 0.02F);
    BOOST_TEST(camera.eye().z > -19.7F);
    BOOST_TEST(camera.eye().z < -18);

    camera.chase(world, {.position = {0, 0.75F, 150}}, 0.02F);
    BOOST_TEST(camera.eye().y < 1.8F);
    BOOST_TEST(camera.eye().z < 146);
}

BOOST_FIXTURE_TEST_CASE(the_camera_does_not_spin_with_a_kart, Yard) {
    for (int frame = 0; frame < 60; ++frame) {
        const float time = static_cast<float>(frame) / 60;
        const vec3 nose{std::sin(turn * time), 0, std::cos(turn * time)};
        camera.chase(
            world,
            {.position = {0, 0.75F, 10 * time}, .forward = nose, .velocity = {0, 0, 10}, .spinning = true},
            1.F / 60);
        BOOST_TEST(std::abs(camera.forward().x) < 0.01F);
    }
}

BOOST_FIXTURE_TEST_CASE(the_camera_jumps_behind_a_kart_that_is_put_back_on_the_same_spot, Yard) {
    camera.chase(world, {.position = {0, 0.75F, 0}, .forward = {0, 0, -1}}, 0.02F);
    camera.chase(world, {.position = {0, 0.75F, 0}, .forward = {0, 0, 1}, .cuts = 1}, 0.02F);
    BOOST_TEST(camera.eye().z < -4);
}

BOOST_FIXTURE_TEST_CASE(the_camera_backs_away_to_show_where_a_kart_was_confirmed, Yard) {
    for (const float trail : {3.F, 8.F, 20.F}) {
        camera.cut();
        camera.chase(world, {.position = {0, 0.75F, 30}}, 0.02F, trail);
        const vec4 ground = camera.projection(1) * camera.view() * vec4{0, 0, 30 - trail, 1};
        BOOST_TEST(std::abs(ground.y) < ground.w);
    }
}

BOOST_FIXTURE_TEST_CASE(the_camera_takes_the_same_path_at_any_frame_rate, Yard) {
    const auto eye_after_a_bend = [&](int frames) {
        camera.cut();
        for (int frame = 0; frame <= frames; ++frame) {
            const float angle = static_cast<float>(frame) / static_cast<float>(frames);
            const vec3 nose{std::sin(angle), 0, std::cos(angle)};
            camera.chase(
                world,
                {.position = {-20 * nose.z, 0.75F, 20 * nose.x}, .forward = nose, .velocity = 20.F * nose},
                1 / static_cast<float>(frames));
        }
        return camera.eye();
    };
    // Half a slow frame of turning, at 1 rad/s and under 6 m from the kart, is 0.15 m.
    BOOST_TEST(distance(eye_after_a_bend(20), eye_after_a_bend(240)) < 0.15F);
}

BOOST_FIXTURE_TEST_CASE(the_camera_stays_behind_a_plane_through_a_loop, Yard) {
    for (int frame = 0; frame <= 70; ++frame) {
        const float pitch = turn * static_cast<float>(frame) / 70;
        const vec3 nose{0, std::sin(pitch), std::cos(pitch)};
        const vec3 up{0, nose.z, -nose.y};
        const vec3 position = vec3{0, 20, 40} - up * 7.F;
        camera.chase(world,
                     {.shape = KartShape::plane,
                      .position = position,
                      .forward = nose,
                      .up = up,
                      .velocity = nose * 30.F},
                     0.02F);
        BOOST_TEST(camera.eye().z < position.z - 5);
        BOOST_TEST(dot(camera.forward(), normalize(position - camera.eye())) > 0.93F);
    }
}

BOOST_AUTO_TEST_CASE(a_sprint_has_a_gantry_at_either_end_and_an_arena_has_scenery) {
    const TrackPlan sprint = built_in_plan("summit");
    BOOST_TEST(is_ribbon(sprint));
    Layers layers;
    const World hill{sprint, layers};
    for (const std::size_t node : {sprint.start_node, sprint.finish_node}) {
        const vec3 banner = sprint.loop[node].centre + upward * 6.9F;
        BOOST_TEST(hill.cast(banner - sprint.heading(node), banner + sprint.heading(node)).has_value());
    }

    const World arena{built_in_plan("bowl"), layers};
    BOOST_TEST(arena.ground_below({450, 400, 0}, 395).has_value());
    BOOST_TEST(std::abs(arena.ground_below({0, 400, 0}, 500).value().point.y) < 4);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::play::scene
