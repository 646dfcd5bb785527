#include "client/play/scene/scene.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "client/play/scene/actors.hpp"
#include "client/play/scene/shaders.hpp"

namespace kartstep::play {
namespace scene {
namespace {

/// The track's shadows are drawn again once the eye has moved this many metres.
constexpr float track_shadow_slack = 30;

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

/// Metres by which the followed kart's outline is behind it. A round trip of 150 ms puts that behind the
/// camera.
float outline_trail(const SceneFrame& frame) {
    const SceneKart& followed = frame.karts[frame.followed];
    for (const SceneKart& kart : frame.karts) {
        if (kart.style == KartStyle::outline && kart.index == followed.index) {
            return dot(followed.position - kart.position, followed.forward);
        }
    }
    return 0;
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

    void advance(const SceneFrame& frame) {
        const float elapsed = std::max(frame.elapsed, 0.F);
        uniforms_.time = std::fmod(uniforms_.time + elapsed, time_period);
        actors_.advance(frame, elapsed, uniforms_.time);

        if (frame.followed < frame.karts.size()) {
            camera_.chase(world_, frame.karts[frame.followed], elapsed, outline_trail(frame));
        } else {
            camera_.circle_finish(world_, uniforms_.time);
        }
        viewport_ = max(frame.viewport, 1);
        const mat4 projection =
            camera_.projection(static_cast<float>(viewport_.x) / static_cast<float>(viewport_.y));
        uniforms_.view_projection = projection * camera_.view();
        uniforms_.sky_rays = inverse(projection * mat4{glm::mat3{camera_.view()}});
        uniforms_.eye = camera_.eye();

        figures_ = actors_.figures(frame);
        slicks_ = actors_.slick_sprites(frame).faces;
        effects_ = actors_.effect_sprites(frame).faces;
    }

    void draw() {
        GLint target = 0;
        glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
        glDisable(GL_SCISSOR_TEST);
        glDisable(GL_CULL_FACE);
        glDisable(GL_BLEND);
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_LEQUAL);
        glDepthMask(GL_TRUE);
        draw_shadows(figures_);

        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, static_cast<GLuint>(target));
        glViewport(0, 0, viewport_.x, viewport_.y);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        track_shadows_.bind(GL_TEXTURE1);
        kart_shadows_.bind(GL_TEXTURE2);
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, noise_.get());
        look_through(uniforms_.view_projection);
        draw_solids(figures_);
        draw_see_through(figures_);
    }

    void cut() {
        camera_.cut();
        actors_.cut();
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

    void draw_see_through(const std::vector<Figure>& figures) {
        glEnable(GL_BLEND);
        glBlendEquation(GL_FUNC_ADD);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        glDepthMask(GL_FALSE);
        draw_layer(program(Pattern::fence), Pattern::fence, uniforms_.view_projection);
        draw_sprites(Pattern::oil, slicks_);
        draw_sprites(Pattern::sprite, effects_);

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

    void draw_sprites(Pattern pattern, const std::vector<Face>& faces) {
        Mesh& mesh = layers_[static_cast<std::size_t>(pattern)];
        mesh.replace(faces);
        program(pattern).use();
        mesh.draw();
    }

    World world_;
    Camera camera_;
    Actors actors_{world_, camera_};
    FrameUniforms uniforms_;
    glm::ivec2 viewport_{1};
    std::optional<vec3> shadowed_from_;
    std::vector<Figure> figures_;
    std::vector<Face> slicks_;
    std::vector<Face> effects_;

    std::vector<Program> programs_;  ///< For each pattern, as are the layers.
    std::vector<Mesh> layers_;
    Program depth_ = depth_program();
    Program sky_ = sky_program();
    Mesh screen_{std::array<Face, 1>{make_face({vec3{-1, -1, 0}, vec3{3, -1, 0}, vec3{-1, 3, 0}}, vec4{1})}};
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

void Scene::advance(const SceneFrame& frame) {
    parts_->renderer.advance(frame);
}

void Scene::draw() {
    parts_->renderer.draw();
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
