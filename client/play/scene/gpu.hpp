#pragma once

#include <span>
#include <string>
#include <utility>

#include <epoxy/gl.h>

#include "client/play/scene/face_tree.hpp"

// Owners of OpenGL objects.

namespace kartstep::play::scene {

class GlName {
public:
    using Release = void (*)(GLuint);

    GlName(GLuint name, Release release) : name_{name}, release_{release} {}
    GlName(GlName&& other) noexcept : name_{std::exchange(other.name_, 0)}, release_{other.release_} {}
    GlName& operator=(GlName&&) = delete;
    ~GlName() { release_(name_); }

    [[nodiscard]] GLuint get() const { return name_; }

private:
    GLuint name_;
    Release release_;
};

/// Every program finds the noise on texture unit 0, the two shadow maps on 1 and 2, and its `Frame` block
/// at binding 0.
class Program {
public:
    /// Throws `std::runtime_error` with the driver's log.
    Program(const std::string& vertex_source, const std::string& fragment_source);

    /// `tint` is a kart's colour, and its opacity.
    void use(const mat4& model = mat4{1}, vec4 tint = vec4{1}) const;

private:
    GlName program_;
    GLint model_ = -1;
    GLint tint_ = -1;
};

class Mesh {
public:
    explicit Mesh(std::span<const Face> faces = {});

    /// For faces that change every frame.
    void replace(std::span<const Face> faces);
    void draw() const;
    void draw(std::span<const FaceRun> runs) const;

private:
    GlName array_;
    GlName buffer_;
    std::size_t face_count_ = 0;
};

class UniformBlock {
public:
    UniformBlock();

    void bind(std::span<const std::byte> bytes) const;

private:
    GlName buffer_;
};

/// Depth as the sun sees it.
class ShadowMap {
public:
    explicit ShadowMap(int size);

    [[nodiscard]] int size() const { return size_; }
    /// Clears the map and makes it the target.
    void begin() const;
    void bind(GLenum unit) const;

private:
    int size_;
    GlName texture_;
    GlName framebuffer_;
};

/// Tiles. Red is fine grain, green soft clouds, blue a net of cracks and alpha wavy ripples.
[[nodiscard]] GlName make_noise_texture();

[[nodiscard]] bool renders_in_software();

}  // namespace kartstep::play::scene
