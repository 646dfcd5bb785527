#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <sstream>

#include "codec/files.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"
#include "tools/commands.hpp"

// Runs commands in this process, and keeps what they print.

namespace kartstep::test {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

inline constexpr std::size_t file_bytes_max = 1 << 20;

/// Sends a standard stream to a file while it lives.
class Redirection {
public:
    Redirection(std::FILE* stream, const fs::path& path) : stream_{stream}, saved_{dup(fileno(stream))} {
        std::FILE* const file = std::fopen(path.c_str(), "w");
        point_at(fileno(file));
        std::fclose(file);
    }
    Redirection(const Redirection&) = delete;
    Redirection& operator=(const Redirection&) = delete;
    ~Redirection() {
        point_at(saved_);
        close(saved_);
    }

private:
    void point_at(int descriptor) const {
        std::fflush(stream_);
        dup2(descriptor, fileno(stream_));
    }

    std::FILE* stream_;
    int saved_;
};

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;

    [[nodiscard]] nlohmann::json json(std::size_t index = 0) const {
        std::istringstream lines{out};
        std::string line;
        for (std::size_t i = 0; i <= index; ++i) {
            std::getline(lines, line);
        }
        return nlohmann::json::parse(line);
    }
    [[nodiscard]] std::string text(const std::string& key, std::size_t index = 0) const {
        return json(index).at(key);
    }
};

inline Outcome run(const Words& words) {
    std::vector<const char*> arguments{"kartstep"};
    std::ranges::transform(words, std::back_inserter(arguments), &std::string::c_str);
    const TemporaryFolder folder;
    Outcome outcome;
    {
        const Redirection out{stdout, folder / "out"};
        const Redirection err{stderr, folder / "err"};
        outcome.status = run_command_line(static_cast<int>(arguments.size()), arguments.data(),
                                          [](const Options& program) {
                                              add_demo_command(program);
                                              add_join_command(program);
                                              add_netsim_command(program);
                                              add_race_command(program);
                                              add_batch_command(program);
                                              add_keygen_command(program);
                                              add_token_command(program);
                                              add_verify_command(program);
                                              add_board_command(program);
                                              add_replay_command(program);
                                              add_trace_command(program);
                                              add_track_command(program);
                                              add_vehicle_command(program);
                                              add_game_command(program);
                                          });
    }
    outcome.out = file_text(folder / "out");
    outcome.err = file_text(folder / "err");
    return outcome;
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

}  // namespace kartstep::test
