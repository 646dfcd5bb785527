#include "tools/cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <map>

#include "base/descriptors.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"

namespace kartstep {
namespace {

CLI::Option* required_if_positional(CLI::Option* option) {
    return option->required(option->get_positional());
}

/// CLI11's own conversion would read 010 as octal and wrap -1 round, so this one is strict.
template <class Number>
void add_number(CLI::App& app, const std::string& name, Number& target, Number min, Number max,
                const std::string& help) {
    const auto read = [&target, name, min, max](const std::string& text) {
        const char* const end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data(), end, target);
        const bool in_range = target >= min && target <= max;
        if (error != std::errc{} || stop != end || !in_range) {
            throw InputError{
                name, fmt::format("must be a {} from {} to {}, not '{}'",
                                  std::is_integral_v<Number> ? "whole number" : "number", min, max, text)};
        }
    };
    required_if_positional(app.add_option_function<std::string>(name, read, help))
        ->type_name("N")
        ->default_str(fmt::format("{}", target));
}

int fail(std::string_view message) {
    std::fflush(stdout);
    fmt::print(stderr, "kartstep: {}\n", printable(with_flags(message)));
    return static_cast<int>(ExitStatus::bad_input);
}

}  // namespace

std::string flag_of(std::string_view key) {
    // The flags that are older than the rule below.
    static const std::map<std::string_view, std::string_view> irregular{{"vehicles", "vehicle"},
                                                                        {"bots", "bot"},
                                                                        {"cheats", "cheat"},
                                                                        {"settings", "set"},
                                                                        {"contacts", "no_contacts"},
                                                                        {"time_limit_s", "time_limit"},
                                                                        {"finish_window_s", "finish_window"}};
    const auto found = irregular.find(key);
    std::string flag = "--" + std::string{found != irregular.end() ? found->second : key};
    std::ranges::replace(flag, '_', '-');
    return flag;
}

std::string with_flags(std::string_view message) {
    std::string text;
    for (std::size_t open = 0; (open = message.find('`')) != std::string_view::npos;) {
        const std::size_t close = message.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", open + 1);
        const bool is_key = close != std::string_view::npos && close > open + 1 && message[close] == '`';
        text += message.substr(0, open);
        text += is_key ? flag_of(message.substr(open + 1, close - open - 1)) : "`";
        message.remove_prefix((is_key ? close : open) + 1);
    }
    return text.append(message);
}

Options Options::subcommand(const std::string& name, const std::string& help) const {
    app_->require_subcommand(0, 1);
    return {*app_->add_subcommand(name, help), *chosen_};
}

void Options::flag(const std::string& name, bool& target, const std::string& help) const {
    app_->add_flag(name, target, help);
}

void Options::flag(const std::string& name, const std::function<void(bool)>& take,
                   const std::string& help) const {
    app_->add_flag_function(name, [take](std::int64_t count) { take(count > 0); }, help);
}

void Options::values(const Declared& option, const std::function<void(const std::vector<std::string>&)>& take,
                     const std::string& help, const std::string& shown_default) const {
    if (option.kind == Kind::texts) {
        app_->add_option_function<std::vector<std::string>>(option.name, take, help)->allow_extra_args(false);
        return;
    }
    app_->add_option_function<std::string>(
            option.name, [take](const std::string& text) { take({text}); }, help)
        ->type_name(option.kind == Kind::number ? "N" : "TEXT")
        ->default_str(shown_default);
}

void Options::text(const std::string& name, std::string& target, const std::string& help) const {
    required_if_positional(app_->add_option(name, target, help))->default_str(target);
}

void Options::text(const std::string& name, std::optional<std::string>& target,
                   const std::string& help) const {
    app_->add_option_function<std::string>(name, [&target](const std::string& text) { target = text; }, help);
}

void Options::texts(const std::string& name, std::vector<std::string>& target,
                    const std::string& help) const {
    CLI::Option* const option = required_if_positional(app_->add_option(name, target, help));
    option->allow_extra_args(option->get_positional());
    if (option->get_positional() && option->nonpositional()) {
        option->option_text("TEXT ...");  // Or the help calls both forms required.
    }
}

void Options::integer(const std::string& name, int& target, int min, int max, const std::string& help) const {
    add_number(*app_, name, target, min, max, help);
}

void Options::integer(const std::string& name, std::uint64_t& target, const std::string& help) const {
    add_number(*app_, name, target, std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max(), help);
}

void Options::number(const std::string& name, double& target, double min, double max,
                     const std::string& help) const {
    add_number(*app_, name, target, min, max, help);
}

void Options::require(const std::string& name) const {
    app_->get_option(name)->required()->default_str("");
}

void Options::ignore_arguments() const {
    app_->allow_extras()->set_help_flag();
}

std::vector<Options::Declared> Options::declared() const {
    std::vector<Declared> options;
    for (const CLI::Option* const option : app_->get_options()) {
        if (option == app_->get_help_ptr() || option->get_positional()) {
            continue;
        }
        const Kind kind = option->get_items_expected_max() == 0  ? Kind::flag
                          : option->get_items_expected_max() > 1 ? Kind::texts
                          : option->get_type_name() == "N"       ? Kind::number
                                                                 : Kind::text;
        options.push_back({option->get_name(), kind});
    }
    return options;
}

bool Options::was_given(const std::string& name) const {
    return app_->count(name) != 0;
}

void Options::fall_back(const std::string& name, const std::vector<std::string>& values) const {
    CLI::Option* const option = app_->get_option(name);
    if (option->count() == 0 && !values.empty()) {
        option->add_result(values)->run_callback();
    }
}

void Options::on_run(Action action) const {
    app_->callback([chosen = chosen_, run = std::move(action)] { *chosen = run; });
}

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        fmt::print(stderr, "kartstep: warning: {}\n", printable(with_flags(warning)));
    }
}

int run_command_line(int argc, const char* const* argv, const std::function<void(const Options&)>& declare) {
    reserve_standard_descriptors();
    CLI::App app{
        "Kartstep: a deterministic lockstep kart physics server. Try 'kartstep " KARTSTEP_FIRST_COMMAND "'.",
        "kartstep"};
    // On Windows it would take a path that starts with a slash for an option.
    app.allow_windows_style_options(false);
    try {
        app.set_version_flag("--version", "kartstep " KARTSTEP_VERSION);
        Options::Action chosen;
        declare(Options{app, chosen});
        app.parse(argc, argv);
        if (!chosen) {
            fmt::print(stderr, "{}", app.help());
            return static_cast<int>(ExitStatus::bad_input);
        }
        const ExitStatus status = chosen();
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            return fail("the output could not be written");
        }
        return static_cast<int>(status);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return fail(fmt::format("{} (see --help)", error.what()));
    } catch (const OptionError& error) {
        return fail(fmt::format("{}: {}", flag_of(error.key()), error.cause()));
    } catch (const std::exception& error) {
        return fail(error.what());
    }
}

}  // namespace kartstep
