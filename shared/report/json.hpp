#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace kartstep {

/// A JSON value to print. It wraps nlohmann/json, so that only one file has to compile it.
class Json {
public:
    /// Null.
    Json();
    Json(bool value);
    Json(std::int64_t value);
    Json(std::uint64_t value);
    Json(double value);
    Json(std::string_view value);
    Json(const std::string& value) : Json{std::string_view{value}} {}
    Json(const char* value) : Json{std::string_view{value}} {}
    template <std::integral Integer>
        requires(sizeof(Integer) < sizeof(std::int64_t))
    Json(Integer value) : Json{static_cast<std::int64_t>(value)} {}

    Json(Json&& other) noexcept;
    Json& operator=(Json&& other) noexcept;
    ~Json();

    [[nodiscard]] static Json array();

    /// Makes a null value an object. Keys keep the order in which they were first set.
    Json& set(std::string_view key, Json value);
    Json& push(Json value);

    /// On one line, which is safe to show. Bytes that are not UTF-8 become U+FFFD.
    [[nodiscard]] std::string text() const;

    /// Writes a line to stdout at once, for whoever is reading from a pipe.
    void print() const;

private:
    std::unique_ptr<nlohmann::ordered_json> value_;
};

}  // namespace kartstep
