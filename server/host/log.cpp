#include "server/host/log.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "codec/text.hpp"
#include "report/json.hpp"

namespace kartstep {
namespace {

std::string log_time() {
    const std::int64_t now = unix_time_ms();
    return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(static_cast<std::time_t>(now / 1000)),
                       now % 1000);
}

std::string log_value(std::int64_t number) {
    return std::to_string(number);
}

/// Quoted unless it is one plain word, so that nobody's text can pose as another field or line.
std::string log_value(std::string_view text) {
    const auto plain = [](char c) { return c > ' ' && c <= '~' && c != '"' && c != '=' && c != '\\'; };
    if (!text.empty() && std::ranges::all_of(text, plain)) {
        return std::string{text};
    }
    std::string escaped;
    for (const char c : text) {
        if (c == '"' || c == '\\') {
            escaped += '\\';
        }
        escaped += c;
    }
    return '"' + printable(escaped) + '"';
}

}  // namespace

void Log::write(LogLevel level, std::string_view event, LogFields fields) {
    if (level < settings_.level) {
        return;
    }
    const std::string_view level_name = log_level_names[static_cast<std::size_t>(level)];
    if (settings_.format == LogFormat::json) {
        Json json;
        json.set("time", log_time()).set("level", level_name).set("event", event);
        for (const LogField& field : fields) {
            std::visit([&](auto value) { json.set(field.key, value); }, field.value);
        }
        writer_.write(json.text());
        return;
    }
    std::string line = fmt::format("{} {} {}", log_time(), level_name, event);
    for (const LogField& field : fields) {
        line += fmt::format(" {}={}", field.key,
                            std::visit([](auto value) { return log_value(value); }, field.value));
    }
    writer_.write(std::move(line));
}

std::int64_t unix_time_ms() {
    return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds{1};
}

}  // namespace kartstep
