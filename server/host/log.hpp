#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

#include "server/host/line_writer.hpp"

namespace kartstep {

enum class LogLevel : std::uint8_t { info, warning, error };
inline constexpr std::array<std::string_view, 3> log_level_names{"info", "warning", "error"};

enum class LogFormat : std::uint8_t { text, json };
inline constexpr std::array<std::string_view, 2> log_format_names{"text", "json"};

/// The key is the program's own word; the value may be anybody's text.
struct LogField {
    LogField(std::string_view name, std::string_view text) : key{name}, value{text} {}
    template <std::integral Integer>
    LogField(std::string_view name, Integer number) : key{name}, value{static_cast<std::int64_t>(number)} {}

    std::string_view key;
    std::variant<std::string_view, std::int64_t> value;
};
using LogFields = std::initializer_list<LogField>;

struct LogSettings {
    int descriptor = 2;
    LogFormat format = LogFormat::text;
    LogLevel level = LogLevel::info;  ///< The least that is written.
    std::size_t queued_max = 16384;   ///< Lines.
};

/// One line an event. Any thread may call it, and none waits for the output.
class Log {
public:
    explicit Log(const LogSettings& settings = {})
        : settings_{settings}, writer_{settings.descriptor, settings.queued_max} {}

    void info(std::string_view event, LogFields fields = {}) { write(LogLevel::info, event, fields); }
    void warning(std::string_view event, LogFields fields = {}) { write(LogLevel::warning, event, fields); }
    void error(std::string_view event, LogFields fields = {}) { write(LogLevel::error, event, fields); }

    [[nodiscard]] std::uint64_t lines_lost() const { return writer_.lines_lost(); }

private:
    void write(LogLevel level, std::string_view event, LogFields fields);

    LogSettings settings_;
    LineWriter writer_;
};

/// Milliseconds since 1970, by the system's clock.
[[nodiscard]] std::int64_t unix_time_ms();

}  // namespace kartstep
