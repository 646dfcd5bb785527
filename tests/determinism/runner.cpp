// Reads a script from standard input, does its jobs and names the first tick at which each differs from the
// build that wrote the script. It needs only the core and C's stdio.

#include <cstdio>

#include "tests/determinism/jobs.hpp"

namespace kartstep::determinism {
namespace {

/// Each is a line of hexadecimal digits.
std::vector<std::int64_t> read_words() {
    std::vector<std::int64_t> words;
    std::uint64_t word = 0;
    std::array<unsigned char, 4096> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), stdin)) {
        for (const unsigned char digit : std::span{block}.first(size)) {
            if (digit == '\n') {
                words.push_back(static_cast<std::int64_t>(word));
                word = 0;
            } else {
                word = word << 4 | static_cast<unsigned>(digit <= '9' ? digit - '0' : digit - 'a' + 10);
            }
        }
    }
    return words;
}

struct Checker {
    std::size_t hashes = 0;
    bool differed = false;

    template <class Job>
    void check(const char* kind, const std::vector<Job>& jobs) {
        for (const Job& job : jobs) {
            const Hashes got = run(job);
            hashes += got.size();
            if (got != job.expected) {
                differed = true;
                std::printf("%s %s differs at tick %td\n", kind, job.name.c_str(),
                            std::ranges::mismatch(got, job.expected).in1 - got.begin());
            }
        }
    }
};

}  // namespace
}  // namespace kartstep::determinism

// NOLINTNEXTLINE(bugprone-exception-escape): the runner is built without exceptions.
int main() {
    using namespace kartstep::determinism;
    Archive archive{read_words()};
    Script script;
    archive(script);
    if (!archive.used_up()) {
        std::puts("the script is cut short, or was written by another version");
        return 2;
    }
    Checker checker;
    checker.check("track", script.bakes);
    checker.check("trace", script.traces);
    checker.check("race", script.races);
    if (checker.differed) {
        return 1;
    }
    std::printf("%zu hashes agree: %zu tracks, %zu traces and %zu races\n", checker.hashes,
                script.bakes.size(), script.traces.size(), script.races.size());
    return 0;
}
