#include "client/play/scene/gpu.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <string_view>

namespace kartstep::play::scene {
namespace {

GlName make_buffer() {
    GLuint name = 0;
    glGenBuffers(1, &name);
    return {name, [](GLuint old) { glDeleteBuffers(1, &old); }};
}

GlName make_vertex_array() {
    GLuint name = 0;
    glGenVertexArrays(1, &name);
    return {name, [](GLuint old) { glDeleteVertexArrays(1, &old); }};
}

GlName make_bound_texture() {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    return {name, [](GLuint old) { glDeleteTextures(1, &old); }};
}

GlName make_framebuffer() {
    GLuint name = 0;
    glGenFramebuffers(1, &name);
    return {name, [](GLuint old) { glDeleteFramebuffers(1, &old); }};
}

void attach_shader(GLuint program, GLenum stage, const std::string& source) {
    const GlName shader{glCreateShader(stage), [](GLuint old) { glDeleteShader(old); }};
    const char* text = source.c_str();
    glShaderSource(shader.get(), 1, &text, nullptr);
    glCompileShader(shader.get());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        std::array<char, 1024> log{};
        glGetShaderInfoLog(shader.get(), log.size(), nullptr, log.data());
        throw std::runtime_error{std::string{"OpenGL refused a shader: "} + log.data()};
    }
    glAttachShader(program, shader.get());
}

/// Repeats every `period` cells.
float lattice(int x, int y, int period) {
    return scatter(
        static_cast<std::uint32_t>((x + period) % period + 512 * ((y + period) % period) + (period << 18)));
}

float soft_noise(vec2 at, int period) {
    const vec2 scaled = at * static_cast<float>(period);
    const glm::ivec2 cell{scaled};
    const vec2 share = smoothstep(vec2{0}, vec2{1}, fract(scaled));
    const auto row = [&](int y) {
        return std::lerp(lattice(cell.x, y, period), lattice(cell.x + 1, y, period), share.x);
    };
    return std::lerp(row(cell.y), row(cell.y + 1), share.y);
}

/// 0 on the borders between random cells, and 1 well inside them.
float cracks(vec2 at) {
    constexpr int period = 6;
    const vec2 scaled = at * float{period};
    std::array<float, 9> distances{};
    for (int i = 0; i < 9; ++i) {
        const glm::ivec2 cell = glm::ivec2{scaled} + glm::ivec2{i % 3 - 1, i / 3 - 1};
        const vec2 seed{lattice(cell.x, cell.y, period), lattice(cell.y + 3, cell.x + 1, period)};
        distances[static_cast<std::size_t>(i)] = distance(vec2{cell} + seed, scaled);
    }
    std::partial_sort(distances.begin(), distances.begin() + 2, distances.end());
    return (distances[1] - distances[0]) * 12;
}

}  // namespace

Program::Program(const std::string& vertex_source, const std::string& fragment_source)
    : program_{glCreateProgram(), [](GLuint old) { glDeleteProgram(old); }} {
    const GLuint name = program_.get();
    attach_shader(name, GL_VERTEX_SHADER, vertex_source);
    attach_shader(name, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(name);
    GLint linked = GL_FALSE;
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 1024> log{};
        glGetProgramInfoLog(name, log.size(), nullptr, log.data());
        throw std::runtime_error{std::string{"OpenGL refused a program: "} + log.data()};
    }
    glUseProgram(name);
    glUniform1i(glGetUniformLocation(name, "track_shadows"), 1);
    glUniform1i(glGetUniformLocation(name, "kart_shadows"), 2);
    model_ = glGetUniformLocation(name, "model");
    tint_ = glGetUniformLocation(name, "tint");
}

void Program::use(const mat4& model, vec4 tint) const {
    glUseProgram(program_.get());
    glUniformMatrix4fv(model_, 1, GL_FALSE, &model[0].x);
    glUniform4fv(tint_, 1, &tint.x);
}

Mesh::Mesh(std::span<const Face> faces)
    : array_{make_vertex_array()}, buffer_{make_buffer()}, face_count_{faces.size()} {
    glBindVertexArray(array_.get());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.get());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(faces.size_bytes()), faces.data(), GL_STATIC_DRAW);
    const auto attribute = [](GLuint index, GLint count, GLenum type, std::size_t offset) {
        glEnableVertexAttribArray(index);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
        const auto* start = reinterpret_cast<const void*>(offset);
        glVertexAttribPointer(index, count, type, type == GL_FLOAT ? GL_FALSE : GL_TRUE, sizeof(Vertex),
                              start);
    };
    attribute(0, 3, GL_FLOAT, offsetof(Vertex, position));
    attribute(1, 4, GL_BYTE, offsetof(Vertex, normal));
    attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(Vertex, colour));
    attribute(3, 3, GL_FLOAT, offsetof(Vertex, coordinates));
}

void Mesh::replace(std::span<const Face> faces) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.get());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(faces.size_bytes()), faces.data(), GL_STREAM_DRAW);
    face_count_ = faces.size();
}

void Mesh::draw() const {
    draw(std::array{FaceRun{0, face_count_}});
}

void Mesh::draw(std::span<const FaceRun> runs) const {
    glBindVertexArray(array_.get());
    for (const FaceRun run : runs) {
        glDrawArrays(GL_TRIANGLES, static_cast<GLint>(3 * run.first), static_cast<GLsizei>(3 * run.count));
    }
}

UniformBlock::UniformBlock() : buffer_{make_buffer()} {}

void UniformBlock::bind(std::span<const std::byte> bytes) const {
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer_.get());
    glBufferData(GL_UNIFORM_BUFFER, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_STREAM_DRAW);
}

ShadowMap::ShadowMap(int size)
    : size_{size}, texture_{make_bound_texture()}, framebuffer_{make_framebuffer()} {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, size, size, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                 nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

void ShadowMap::begin() const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.get());
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture_.get(), 0);
    glDrawBuffer(GL_NONE);
    glViewport(0, 0, size_, size_);
    glClear(GL_DEPTH_BUFFER_BIT);
}

void ShadowMap::bind(GLenum unit) const {
    glActiveTexture(unit);
    glBindTexture(GL_TEXTURE_2D, texture_.get());
}

GlName make_noise_texture() {
    constexpr int size = 256;
    std::vector<std::array<std::uint8_t, 4>> texels;
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            const vec2 at = vec2{x, y} / float{size};
            const auto noise = [&](int period) { return soft_noise(at, period); };
            texels.push_back(pack_colour(
                {0.5F * noise(256) + 0.3F * noise(96) + 0.2F * noise(24),
                 0.48F * noise(4) + 0.27F * noise(9) + 0.16F * noise(20) + 0.09F * noise(45), cracks(at),
                 0.5F + 0.5F * std::sin(turn * (7 * at.x + 4 * at.y + 1.6F * noise(5)))}));
        }
    }
    GlName texture = make_bound_texture();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    const bool software = renders_in_software();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    software ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    if (software) {
        // The ground is seen at a glancing angle, which would blur it.
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -1);
    } else if (epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    }
    return texture;
}

bool renders_in_software() {
    const std::string_view renderer{reinterpret_cast<const char*>(glGetString(GL_RENDERER))};
    return renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");
}

}  // namespace kartstep::play::scene
