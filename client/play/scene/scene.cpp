#include "client/play/scene/scene.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "client/play/scene/effects.hpp"
#include "client/play/scene/shaders.hpp"

namespace kartstep::play {
namespace scene {
namespace {

/// The track's shadows are drawn again once the eye has moved this many metres.
constexpr float track_shadow_slack = 30;
constexpr float model_distance_max = 350;

/// One mesh to draw with `Pattern::paint`.
struct Piece {
    const Mesh* mesh = nullptr;
    mat4 model{1};
};

/// A kart or a pickup.
struct Figure {
    std::vector<Piece> pieces;
    vec3 centre{};
    vec4 tint{1};
    KartStyle style = KartStyle::solid;
};

struct KartMeshes {
    explicit KartMeshes(KartShape shape) : model{kart_model(shape)}, body{model.body}, limb{model.limb} {}

    KartModel model;
    Mesh body;
    Mesh limb;
};

/// The sun's view of a square round `centre`. It moves by whole texels, so that shadows' edges keep still.
mat4 sun_view(vec3 centre, float half_size, const ShadowMap& map) {
    constexpr float half_depth = 250;
    const mat4 view = lookAt(vec3{0}, -sunward, upward);
    const float texel = 2 * half_size / static_cast<float>(map.size());
    const vec3 at = round(vec3{view * vec4{centre, 1}} / texel) * texel;
    return glm::ortho(at.x - half_size, at.x + half_size, at.y - half_size, at.y + half_size,
                      -at.z - half_depth, -at.z + half_depth) *
           view;
}

mat4 to_texture(const mat4& view_projection) {
    return scale(translate(mat4{1}, vec3{0.5F}), vec3{0.5F}) * view_projection;
}

vec4 halo_colour(PickupShape shape) {
    constexpr std::array colours{rgb(0xffd820, 0.4F), rgb(0x30c0ff, 0.5F), rgb(0xb050ff, 0.5F)};
    return colours[static_cast<std::size_t>(shape)];
}

void draw_pieces(const Program& program, const Figure& figure) {
    for (const Piece& piece : figure.pieces) {
        program.use(piece.model, figure.tint);
        piece.mesh->draw();
    }
}

class Renderer {
public:
    Renderer(const TrackPlan& plan, Layers layers) : world_{plan, layers} {
        for (std::size_t i = 0; i < pattern_count; ++i) {
            programs_.push_back(surface_program(static_cast<Pattern>(i)));
            layers_.emplace_back(std::exchange(layers[static_cast<Pattern>(i)], {}));
        }
    }

    void draw(const SceneFrame& frame) {
        advance(frame);
        const std::vector<Figure> figures = figures_of(frame);

        GLint target = 0;
        glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
        glDisable(GL_SCISSOR_TEST);
        glDisable(GL_CULL_FACE);
        glDisable(GL_BLEND);
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_LEQUAL);
        glDepthMask(GL_TRUE);
        draw_shadows(figures);

        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, static_cast<GLuint>(target));
        glViewport(0, 0, viewport_.x, viewport_.y);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        track_shadows_.bind(GL_TEXTURE1);
        kart_shadows_.bind(GL_TEXTURE2);
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, noise_.get());
        look_through(uniforms_.view_projection);
        draw_solids(figures);
        draw_see_through(frame, figures);
    }

    void cut() {
        camera_.cut();
        effects_.clear();
        motions_.clear();
    }

    [[nodiscard]] std::optional<vec2> project(vec3 point) const {
        const vec4 clip = uniforms_.view_projection * vec4{point, 1};
        if (clip.w < 0.01F) {
            return std::nullopt;
        }
        return (vec2{clip.x, -clip.y} / clip.w + 1.F) / 2.F * vec2{viewport_};
    }

    [[nodiscard]] bool hides(vec3 point) const { return world_.look(camera_.eye(), point).has_value(); }
    [[nodiscard]] vec3 eye() const { return camera_.eye(); }

private:
    [[nodiscard]] const Program& program(Pattern pattern) const {
        return programs_[static_cast<std::size_t>(pattern)];
    }
    [[nodiscard]] const KartMeshes& meshes(KartShape shape) const {
        return karts_[static_cast<std::size_t>(shape)];
    }

    void advance(const SceneFrame& frame) {
        const float elapsed = std::max(frame.elapsed, 0.F);
        uniforms_.time = std::fmod(uniforms_.time + elapsed, time_period);
        effects_.age(elapsed);
        std::vector<KartMotion> motions;
        for (const SceneKart& kart : frame.karts) {
            const auto known = std::ranges::find_if(motions_, [&](const KartMotion& old) {
                return old.kart.index == kart.index && old.kart.style == kart.style &&
                       !jumped(old.kart, kart, elapsed);
            });
            KartMotion& motion = motions.emplace_back(known == motions_.end() ? KartMotion{} : *known);
            motion.kart = kart;
            motion.travelled += dot(kart.velocity, kart.forward) * elapsed;
            motion.steering.follow(kart.steering, 0.12F, elapsed);
            if (kart.style == KartStyle::solid) {
                effects_.emit(world_, motion, elapsed);
            }
        }
        motions_ = std::move(motions);

        if (frame.followed < frame.karts.size()) {
            camera_.chase(world_, frame.karts[frame.followed], elapsed);
        } else {
            camera_.circle_finish(world_, uniforms_.time);
        }
        viewport_ = max(frame.viewport, 1);
        const mat4 projection =
            camera_.projection(static_cast<float>(viewport_.x) / static_cast<float>(viewport_.y));
        uniforms_.view_projection = projection * camera_.view();
        uniforms_.sky_rays = inverse(projection * mat4{glm::mat3{camera_.view()}});
        uniforms_.eye = camera_.eye();
    }

    [[nodiscard]] mat4 body_frame(const KartMotion& motion) const {
        const float pace = glm::smoothstep(0.F, 12.F, length(motion.kart.velocity));
        return rotate(motion.frame(), meshes(motion.kart.shape).model.lean * motion.steering.value * pace,
                      {0, 0, 1});
    }

    [[nodiscard]] Figure kart_figure(const KartMotion& motion, bool followed) const {
        const SceneKart& kart = motion.kart;
        Figure figure{.centre = kart.position, .tint = {kart_colour(kart.index), 1}, .style = kart.style};
        if (kart.style == KartStyle::outline) {
            figure.pieces.push_back({&outline_, motion.frame()});
            figure.tint = {vec3{figure.tint} * 1.3F + 0.35F, 1};
            return figure;
        }
        // A kart on the camera's heels would fill the view.
        const float away = distance(kart.position, camera_.eye());
        figure.tint.a = (followed ? glm::smoothstep(0.8F, 1.6F, away) : glm::smoothstep(2.2F, 3.8F, away)) *
                        (kart.style == KartStyle::ghost ? 0.45F : 1);

        const KartMeshes& parts = meshes(kart.shape);
        const mat4 body = body_frame(motion);
        figure.pieces.push_back({&parts.body, body});
        for (const Limb& limb : parts.model.limbs) {
            const bool wheel = limb.swing == 0;
            const float stride =
                std::sin(motion.travelled * 0.9F) * glm::smoothstep(0.F, 4.F, length(kart.velocity));
            mat4 model = translate(wheel ? motion.frame() : body, limb.pivot);
            model = rotate(model, limb.steers ? -0.45F * motion.steering.value : 0, upward);
            model = rotate(model, wheel ? motion.travelled / limb.scale : limb.swing * stride, {1, 0, 0});
            figure.pieces.push_back({&parts.limb, scale(model, vec3{limb.scale})});
        }
        return figure;
    }

    [[nodiscard]] Figure pickup_figure(const ScenePickup& pickup) const {
        const float phase = turn * 0.4F * uniforms_.time + 0.3F * (pickup.ground.x + pickup.ground.z);
        const vec3 centre = pickup.ground + upward * (1 + 0.1F * std::sin(2 * phase));
        const mat4 model = rotate(rotate(translate(mat4{1}, centre), phase, upward), 0.3F, {0, 0, 1});
        return {.pieces = {{&pickups_[static_cast<std::size_t>(pickup.shape)], model}},
                .centre = centre,
                .tint = {1, 1, 1, glm::smoothstep(2.F, 4.F, distance(centre, camera_.eye()))}};
    }

    /// Furthest first.
    [[nodiscard]] std::vector<Figure> figures_of(const SceneFrame& frame) const {
        std::vector<Figure> figures;
        for (std::size_t i = 0; i < motions_.size(); ++i) {
            figures.push_back(kart_figure(motions_[i], i == frame.followed));
        }
        for (const ScenePickup& pickup : frame.pickups) {
            figures.push_back(pickup_figure(pickup));
        }
        const auto depth = [&](const Figure& figure) {
            return dot(figure.centre - camera_.eye(), camera_.forward());
        };
        std::erase_if(figures, [&](const Figure& figure) {
            return depth(figure) < -4 || depth(figure) > model_distance_max;
        });
        std::ranges::stable_sort(figures, std::ranges::greater{}, depth);
        return figures;
    }

    void look_through(const mat4& view_projection) const {
        FrameUniforms uniforms = uniforms_;
        uniforms.view_projection = view_projection;
        block_.bind(std::as_bytes(std::span{&uniforms, 1}));
    }

    void draw_layer(const Program& with, Pattern pattern, const mat4& view_projection) const {
        with.use();
        layers_[static_cast<std::size_t>(pattern)].draw(world_.tree(pattern).visible(view_projection));
    }

    void draw_shadows(const std::vector<Figure>& figures) {
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(1.5F, 2);
        if (!shadowed_from_ || distance(*shadowed_from_, camera_.eye()) > track_shadow_slack) {
            shadowed_from_ = camera_.eye();
            const mat4 view =
                sun_view(camera_.eye(), track_shadow_reach + track_shadow_slack, track_shadows_);
            uniforms_.to_track_shadows = to_texture(view);
            track_shadows_.begin();
            look_through(view);
            for (const Pattern pattern : world_patterns) {
                if (pattern != Pattern::fence && pattern != Pattern::water) {
                    draw_layer(depth_, pattern, view);
                }
            }
        }

        // The square holds all that is both in reach and in view, on a screen up to about twice as wide as
        // high.
        const mat4 view = sun_view(camera_.eye() + camera_.forward() * kart_shadow_reach * 0.55F,
                                   kart_shadow_reach * 0.75F, kart_shadows_);
        uniforms_.to_kart_shadows = to_texture(view);
        kart_shadows_.begin();
        // The map's rim stays clear, since it stands for everything beyond.
        glEnable(GL_SCISSOR_TEST);
        glScissor(1, 1, kart_shadows_.size() - 2, kart_shadows_.size() - 2);
        look_through(view);
        for (const Figure& figure : figures) {
            if (figure.style == KartStyle::solid &&
                distance(figure.centre, camera_.eye()) < kart_shadow_reach) {
                draw_pieces(depth_, figure);
            }
        }
        glDisable(GL_SCISSOR_TEST);
        glDisable(GL_POLYGON_OFFSET_FILL);
    }

    void draw_solids(const std::vector<Figure>& figures) const {
        for (const Figure& figure : figures) {
            if (figure.style == KartStyle::solid && figure.tint.a == 1) {
                draw_pieces(program(Pattern::paint), figure);
            }
        }
        for (const Pattern pattern : world_patterns) {
            if (pattern != Pattern::fence) {
                draw_layer(program(pattern), pattern, uniforms_.view_projection);
            }
        }
        sky_.use();
        screen_.draw();
    }

    void draw_see_through(const SceneFrame& frame, const std::vector<Figure>& figures) {
        glEnable(GL_BLEND);
        glBlendEquation(GL_FUNC_ADD);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        glDepthMask(GL_FALSE);
        draw_layer(program(Pattern::fence), Pattern::fence, uniforms_.view_projection);
        draw_sprites(Pattern::oil, slick_sprites(frame));
        draw_sprites(Pattern::sprite, effect_sprites(frame));

        glDepthMask(GL_TRUE);
        for (const Figure& figure : figures) {
            if (figure.tint.a > 0 && figure.tint.a < 1) {
                // Depth first, so that only its nearest surface shows.
                glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
                draw_pieces(program(Pattern::paint), figure);
                glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
                draw_pieces(program(Pattern::paint), figure);
            }
        }
        glDisable(GL_BLEND);
        glDisable(GL_DEPTH_TEST);
        for (const Figure& figure : figures) {
            if (figure.style == KartStyle::outline) {
                draw_pieces(program(Pattern::paint), figure);
            }
        }
    }

    void draw_sprites(Pattern pattern, const Sprites& sprites) {
        Mesh& mesh = layers_[static_cast<std::size_t>(pattern)];
        mesh.replace(sprites.faces);
        program(pattern).use();
        mesh.draw();
    }

    /// Lays an ellipse on whatever ground is under `above`.
    void lay_patch(Sprites& sprites, vec3 above, vec3 forward, vec2 half_size, vec4 colour,
                   float glow = 0) const {
        if (const std::optional<World::Ground> ground = world_.ground_below(above, 6)) {
            const vec3 across = unit(cross(ground->normal, forward), {1, 0, 0});
            sprites.patch(ground->point + ground->normal * 0.05F, across * half_size.x,
                          cross(across, ground->normal) * half_size.y, colour, glow);
        }
    }

    [[nodiscard]] Sprites slick_sprites(const SceneFrame& frame) const {
        Sprites sprites{camera_};
        for (const vec3 slick : frame.slicks) {
            lay_patch(sprites, slick + upward * 0.5F, {0, 0, 1}, vec2{KARTSTEP_OIL_RADIUS * 1.15F}, vec4{1});
        }
        return sprites;
    }

    [[nodiscard]] Sprites effect_sprites(const SceneFrame& frame) const {
        Sprites sprites{camera_};
        for (const ScenePickup& pickup : frame.pickups) {
            lay_patch(sprites, pickup.ground + upward * 0.5F, {0, 0, 1}, vec2{0.9F},
                      halo_colour(pickup.shape), 0.5F);
        }
        // These seat a kart on the road where it has no shadow: far off, or in the shade.
        for (const KartMotion& motion : motions_) {
            if (motion.kart.style == KartStyle::solid) {
                const vec2 half_size =
                    motion.kart.shape == KartShape::runner ? vec2{0.5F} : vec2{0.95F, 1.3F};
                lay_patch(sprites, motion.kart.position, motion.kart.forward, half_size,
                          rgb(0x080810, 0.35F));
            }
        }
        effects_.draw(sprites);
        for (const KartMotion& motion : motions_) {
            if (motion.kart.style == KartStyle::solid && motion.kart.boosting) {
                for (const vec3 exhaust : meshes(motion.kart.shape).model.exhausts) {
                    draw_flame(sprites, body_frame(motion) * vec4{exhaust, 1}, -motion.kart.forward,
                               uniforms_.time);
                }
            }
        }
        return sprites;
    }

    World world_;
    Camera camera_;
    Effects effects_;
    std::vector<KartMotion> motions_;  ///< In the order of the frame's karts.
    FrameUniforms uniforms_;
    glm::ivec2 viewport_{1};
    std::optional<vec3> shadowed_from_;

    std::vector<Program> programs_;  ///< For each pattern, as are the layers.
    std::vector<Mesh> layers_;
    Program depth_ = depth_program();
    Program sky_ = sky_program();
    Mesh screen_{std::array<Face, 1>{make_face({vec3{-1, -1, 0}, vec3{3, -1, 0}, vec3{-1, 3, 0}}, vec4{1})}};
    Mesh outline_{outline_model()};
    std::array<KartMeshes, 4> karts_{KartMeshes{KartShape::car}, KartMeshes{KartShape::pod},
                                     KartMeshes{KartShape::grip}, KartMeshes{KartShape::runner}};
    std::array<Mesh, 3> pickups_{Mesh{pickup_model(PickupShape::banana)},
                                 Mesh{pickup_model(PickupShape::boost)},
                                 Mesh{pickup_model(PickupShape::oil)}};
    UniformBlock block_;
    GlName noise_ = make_noise_texture();
    ShadowMap track_shadows_{renders_in_software() ? 2048 : 4096};
    ShadowMap kart_shadows_{renders_in_software() ? 1024 : 2048};
};

}  // namespace
}  // namespace scene

glm::vec3 kart_colour(std::size_t index) {
    constexpr std::array<std::uint32_t, 16> colours{
        0xe8322a, 0x2478f0, 0xffc61a, 0x2cb84a, 0xa24cf0, 0xff7f1a, 0x22d0dc, 0xff6cb4,
        0xf0f0f0, 0xa8e02c, 0x14907e, 0xa4643a, 0x8fb0ff, 0xa81c50, 0x4a44b8, 0x666c78};
    return scene::rgb(colours[index % colours.size()]);
}

struct Scene::Parts {
    explicit Parts(const kartstep_track* track) : renderer{scene::read_plan(track), {}} {}

    scene::Renderer renderer;
};

Scene::Scene(const kartstep_track* track) : parts_{std::make_unique<Parts>(track)} {}

Scene::~Scene() = default;

void Scene::draw(const SceneFrame& frame) {
    parts_->renderer.draw(frame);
}

void Scene::cut() {
    parts_->renderer.cut();
}

std::optional<glm::vec2> Scene::project(glm::vec3 point) const {
    return parts_->renderer.project(point);
}

bool Scene::hides(glm::vec3 point) const {
    return parts_->renderer.hides(point);
}

glm::vec3 Scene::camera_position() const {
    return parts_->renderer.eye();
}

}  // namespace kartstep::play
