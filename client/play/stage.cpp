#include "client/play/stage.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <string_view>
#include <utility>

#include "client/play/scene/geometry.hpp"

namespace kartstep::play {
namespace {

/// A nearer kart is behind the followed one, and fading out.
constexpr float name_tag_metres_min = 4.3F;
constexpr float name_tag_metres_max = 60;

glm::vec3 point_at(const float* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

KartShape shape_of(std::int32_t model, std::string_view vehicle) {
    switch (model) {
        case KARTSTEP_MODEL_KART:
            return vehicle.ends_with("light")   ? KartShape::light_kart
                   : vehicle.ends_with("heavy") ? KartShape::heavy_kart
                                                : KartShape::medium_kart;
        case KARTSTEP_MODEL_POD:
            return KartShape::pod;
        case KARTSTEP_MODEL_GRIP:
            return KartShape::grip;
        case KARTSTEP_MODEL_MOMENTUM:
            return KartShape::runner;
        case KARTSTEP_MODEL_DKR_PLANE:
            return KartShape::plane;
        default:
            return KartShape::car;
    }
}

SceneKart scene_kart(const kartstep_kart& kart, const kartstep_pose& pose, KartStyle style) {
    const glm::quat rotation{pose.rotation[3], pose.rotation[0], pose.rotation[1], pose.rotation[2]};
    return {
        .index = kart.index,
        .shape = shape_of(kart.model, kart.vehicle),
        .style = style,
        .position = point_at(pose.position),
        .forward = rotation * glm::vec3{0, 0, 1},
        .up = rotation * glm::vec3{0, 1, 0},
        .heading = pose.heading,
        .velocity = point_at(pose.velocity),
        .steering = kart.input_x,
        .drift = kart.drift,
        .grounded = kart.material >= 0,
        .boosting = kart.boosting != 0,
        .spinning = kart.spinning != 0,
        .cuts = pose.cuts,
        .drift_charge = kart.drift_charge,
        .drafting = kart.drafting != 0,
        .shielded = kart.shielded != 0,
        .stunned = kart.stunned != 0,
        .colour = kart_colour(paint_of(kart)),
    };
}

SceneKind scene_kind(const kartstep_kind& kind) {
    return {.look = kind.look, .role = kind.role, .colour = scene::rgb(kind.colour), .radius = kind.radius};
}

std::vector<SceneKart> scene_karts(const GameSession& session, bool with_confirmed) {
    std::vector<SceneKart> karts;
    for (const Racer& racer : session.racers()) {
        karts.push_back(scene_kart(racer.kart, racer.pose,
                                   racer.kart.eliminated != 0 ? KartStyle::ghost : KartStyle::solid));
        if (const kartstep_kind* const aura = session.kind(racer.kart.aura)) {
            karts.back().aura = scene_kind(*aura);
        }
    }
    if (session.ghost()) {
        karts.push_back(scene_kart(session.ghost()->kart, session.ghost()->pose, KartStyle::ghost));
    }
    if (with_confirmed && session.is_online()) {
        for (const Racer& racer : session.racers()) {
            const auto pose = get<kartstep_pose>(kartstep_session_get_pose, session.handle(),
                                                 racer.kart.index, KARTSTEP_POSE_CONFIRMED);
            karts.push_back(scene_kart(racer.kart, pose.value(), KartStyle::outline));
        }
    }
    return karts;
}

std::vector<SceneObject> scene_objects(const GameSession& session) {
    std::vector<SceneObject> objects;
    for (const kartstep_object& object : session.objects()) {
        objects.push_back({scene_kind(session.kinds().at(object.kind)), point_at(object.position),
                           point_at(object.velocity), object.heading});
    }
    return objects;
}

SceneFlash scene_flash(const GameSession& session, const Incident& incident) {
    // A kind does not say how far a thrown blast reaches.
    constexpr float thrown_blast_metres = 6;
    const kartstep_event& event = incident.event;
    const kartstep_kind* const known = session.kind(event.object_kind);
    const kartstep_kind kind = known != nullptr ? *known : kartstep_kind{.colour = 0xffffff};
    SceneFlash flash{
        .kind = FlashKind::collect,
        .position = point_at(session.racers().at(static_cast<std::size_t>(event.kart)).pose.position),
        .colour = scene::rgb(kind.colour),
        .radius = kind.use == KARTSTEP_USE_BURST ? kind.range : thrown_blast_metres,
        .age = static_cast<float>(session.state().time - incident.time)};
    if (event.kind == KARTSTEP_EVENT_BLAST) {
        flash.kind = FlashKind::blast;
        if (const std::optional<kartstep_object> source = session.incidents().source_of(incident)) {
            flash.position = point_at(source->position);
        }
    } else if (event.kind == KARTSTEP_EVENT_BLOCKED) {
        flash.kind = FlashKind::block;
    } else if (event.kind == KARTSTEP_EVENT_HIT || event.kind == KARTSTEP_EVENT_ELIMINATED) {
        flash.kind = kind.look == KARTSTEP_LOOK_BOLT ? FlashKind::strike : FlashKind::hit;
    }
    return flash;
}

std::vector<SceneFlash> scene_flashes(const GameSession& session) {
    std::vector<SceneFlash> flashes;
    for (const Incident& incident : session.incidents().recent()) {
        const double age = session.state().time - incident.time;
        if (incident.event.fresh != 0 && age >= 0 && age < flash_seconds_max &&
            session.kart(incident.event.kart) != nullptr) {
            flashes.push_back(scene_flash(session, incident));
        }
    }
    return flashes;
}

struct NameTag {
    std::string name;
    ImU32 colour;
    float metres;  ///< From the camera.
    glm::vec2 at;
};

/// Where names would overlap, only the nearer kart has one.
void draw_tags(const Canvas& canvas, std::vector<NameTag> tags) {
    std::ranges::sort(tags, {}, &NameTag::metres);
    std::vector<std::pair<glm::vec2, float>> taken;
    for (const NameTag& tag : tags) {
        const glm::vec2 at = tag.at;
        const float farness = tag.metres / name_tag_metres_max;
        const float size = 18 - 6 * farness;
        const float opacity = std::min(4 * (1 - farness), tag.metres - name_tag_metres_min);
        const float half_width = canvas.text_width(size, tag.name) / 2 + 3;
        const auto overlaps = [&](const auto& other) {
            return std::abs(other.first.x - at.x) < other.second + half_width &&
                   std::abs(other.first.y - at.y) < size + 9;
        };
        if (std::ranges::none_of(taken, overlaps)) {
            canvas.text({at.x, at.y - 9 - size}, size, tag.name, faded(ink::white, opacity),
                        Canvas::Align::centre);
            canvas.triangle({at.x - 5, at.y - 7}, {at.x + 5, at.y - 7}, {at.x, at.y},
                            faded(tag.colour, opacity));
            taken.emplace_back(at, half_width);
        }
    }
}

}  // namespace

Stage::Stage(const kartstep_track* track, std::uint32_t race) : scene_{track}, minimap_{track}, race_{race} {}

void Stage::advance(const GameSession& session, glm::ivec2 viewport, bool with_confirmed) {
    const kartstep_state& state = session.state();
    if (std::exchange(cuts_, session.cuts()) != session.cuts()) {
        scene_.cut();
    }
    // The race's own time, so that sparks pause and slow down with it.
    const double elapsed = state.time - std::exchange(time_, state.time);
    viewport_ = viewport;
    const std::vector<SceneKart> karts = scene_karts(session, with_confirmed);
    const std::vector<SceneObject> objects = scene_objects(session);
    const std::vector<SceneFlash> flashes = scene_flashes(session);
    scene_.advance({.viewport = viewport,
                    .elapsed = static_cast<float>(std::clamp(elapsed, 0.0, 0.25)),
                    .karts = karts,
                    .followed = session.followed().kart.index,
                    .objects = objects,
                    .flashes = flashes});
}

void Stage::draw_name_tags(const Canvas& canvas, const GameSession& session) const {
    std::vector<NameTag> tags;
    const auto add = [&](const Racer& racer, std::string name) {
        const glm::vec3 above = point_at(racer.pose.position) + glm::vec3{0, 0.5F, 0};
        const float metres = glm::distance(above, scene_.camera_position());
        const auto pixel = scene_.project(above);
        if (pixel && metres > name_tag_metres_min && metres < name_tag_metres_max && !scene_.hides(above)) {
            tags.push_back({std::move(name), kart_ink(racer.kart), metres,
                            *pixel * (canvas.height() / static_cast<float>(viewport_.y))});
        }
    };
    for (const Racer& racer : session.racers()) {
        if (&racer != &session.followed() && racer.kart.eliminated == 0) {
            add(racer, session.driver_name(racer.kart));
        }
    }
    if (session.ghost()) {
        add(*session.ghost(), "ghost");
    }
    draw_tags(canvas, std::move(tags));
}

Backdrop::Backdrop(std::string track_name) : track_name_{std::move(track_name)} {
    // Any other name would be opened as a file, and it is the server that chose it.
    if (const auto names = built_in_names(kartstep_builtin_track);
        std::ranges::find(names, track_name_) != names.end()) {
        scene_.emplace(open<TrackHandle>(kartstep_track_open, track_name_.c_str()).get());
    }
}

void Backdrop::advance(const GameSession& session, glm::ivec2 viewport) {
    const double elapsed = session.age() - std::exchange(age_, session.age());
    if (scene_) {
        scene_->advance({.viewport = viewport, .elapsed = static_cast<float>(elapsed)});
    }
}

void Backdrop::draw() {
    if (scene_) {
        scene_->draw();
    }
}

}  // namespace kartstep::play
