#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
}

namespace kartstep {

enum class ExitStatus : std::uint8_t { success = 0, check_failed = 1, bad_input = 2 };

/// One command's arguments. It wraps CLI11, so that only one file has to compile it.
/// A name with dashes is an option, and one without is a required positional argument. A target holds
/// the default, and must outlive parsing: keep it in a `shared_ptr` that the action owns.
class Options {
public:
    using Action = std::function<ExitStatus()>;

    Options(CLI::App& app, Action& chosen) : app_{&app}, chosen_{&chosen} {}

    [[nodiscard]] Options subcommand(const std::string& name, const std::string& help) const;

    void flag(const std::string& name, bool& target, const std::string& help) const;
    void flag(const std::string& name, const std::function<void(bool)>& take, const std::string& help) const;
    void text(const std::string& name, std::string& target, const std::string& help) const;
    void text(const std::string& name, std::optional<std::string>& target, const std::string& help) const;
    /// An option that may be repeated, or a positional argument that takes the rest.
    void texts(const std::string& name, std::vector<std::string>& target, const std::string& help) const;
    void integer(const std::string& name, int& target, int min, int max, const std::string& help) const;
    void integer(const std::string& name, std::uint64_t& target, const std::string& help) const;
    void number(const std::string& name, double& target, double min, double max,
                const std::string& help) const;
    /// Makes an option that is already declared compulsory.
    void require(const std::string& name) const;
    /// Lets any arguments pass, --help too.
    void ignore_arguments() const;

    enum class Kind : std::uint8_t { flag, number, text, texts };
    struct Declared {
        std::string name;  ///< With its dashes.
        Kind kind = Kind::text;
    };
    /// An option that `take` checks and keeps: one text, unless its kind is `texts`.
    void values(const Declared& option, const std::function<void(const std::vector<std::string>&)>& take,
                const std::string& help, const std::string& shown_default) const;
    /// The command's options, for a file that may set them too.
    [[nodiscard]] std::vector<Declared> declared() const;
    /// After parsing: whether the option was typed.
    [[nodiscard]] bool was_given(const std::string& name) const;
    /// After parsing: acts as if each value had been typed, unless the option was. Throws `InputError`.
    void fall_back(const std::string& name, const std::vector<std::string>& values) const;

    /// What to do if this command is chosen. It may throw `InputError`.
    void on_run(Action action) const;

private:
    CLI::App* app_;
    Action* chosen_;
};

/// How the command spells the option that libraries know by this key.
[[nodiscard]] std::string flag_of(std::string_view key);

/// A library's message, with a flag for each key that it has in backquotes.
[[nodiscard]] std::string with_flags(std::string_view message);

/// Prints each on a line of stderr.
void warn(const std::vector<std::string>& warnings);

/// Parses the arguments against what `declare` adds, runs the chosen action and reports any error.
[[nodiscard]] int run_command_line(int argc, const char* const* argv,
                                   const std::function<void(const Options&)>& declare);

}  // namespace kartstep
