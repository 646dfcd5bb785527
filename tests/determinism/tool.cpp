// Makes the corpus, and unpacks it for the runner. See docs/determinism.md.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "import/input_script.hpp"
#include "tests/determinism/corpus.hpp"
#include "tests/determinism/jobs.hpp"

namespace kartstep::determinism {
namespace {

TraceJob trace_job(const std::filesystem::path& path, const Tuning& tuning) {
    const InputScript inputs = parse_input_script(CsvTable::read(path), tuning);
    TraceJob job{.name = (path.parent_path().filename() / path.stem()).generic_string(),
                 .tuning = inputs.tuning,
                 .cheats = inputs.cheats,
                 .world = inputs.world};
    for (const auto& [tick, repeat] : inputs.steps) {
        TraceJob::Step step{.tick = tick};
        std::ranges::transform(tick.wheels, step.wheels.begin(), [](const Material* wheel) {
            return wheel != nullptr ? std::optional{*wheel} : std::nullopt;
        });
        job.steps.insert(job.steps.end(), repeat, step);
    }
    return job;
}

/// Keeps the jobs whose names start with `prefix`, and notes what this build makes of them.
template <class Job>
std::size_t expect(std::vector<Job>& jobs, std::string_view prefix) {
    std::erase_if(jobs, [&](const Job& job) { return !job.name.starts_with(prefix); });
    std::size_t count = 0;
    for (Job& job : jobs) {
        job.expected = run(job);
        if (job.expected.empty()) {
            throw InputError{job.name, "there is nothing to compare"};
        }
        count += job.expected.size();
    }
    return count;
}

/// Prints how many hashes the script holds.
void unpack(const std::filesystem::path& data, const std::filesystem::path& output, std::string_view prefix) {
    Script script;
    for (const TrackDesign& design : track_designs) {
        script.bakes.push_back({std::string{design.name}});
    }
    for (const char* const name : {"random:0", "random:1", "random:2", "random:18446744073709551615"}) {
        script.bakes.push_back({name});
    }
    for (const auto& [folder, tuning] : {std::pair<const char*, Tuning>{"dkr", dkr::Tuning{}},
                                         {"dkr/car", dkr::CarTuning{}},
                                         {"dkr/plane", dkr::PlaneTuning{}}}) {
        for (const std::filesystem::path& path : files_in(data / folder, ".csv")) {
            script.traces.push_back(trace_job(path, tuning));
        }
    }
    for (int version = 1; version <= physics_version_latest; ++version) {
        for (const KeptRace& kept : check_folder(version_folder(data / "corpus", version))) {
            script.races.push_back({fmt::format("physics-{}/{}", version, kept.name),
                                    kept.race.track().data(), kept.race.setup(), kept.rows});
        }
    }
    const std::size_t count =
        expect(script.bakes, prefix) + expect(script.traces, prefix) + expect(script.races, prefix);
    Archive archive;
    archive(script);
    const Hashes words{archive.words().begin(), archive.words().end()};
    write_file(output, bytes_of(fmt::format("{:x}\n", fmt::join(words, "\n"))));
    fmt::print("{}\n", count);
}

}  // namespace
}  // namespace kartstep::determinism

int main(int count, char** words) try {
    using namespace kartstep::determinism;
    const std::vector<std::string_view> arguments{words + 1, words + count};
    if (arguments.size() == 2 && arguments[0] == "generate") {
        generate(
            version_folder(std::filesystem::path{arguments[1]} / "corpus", kartstep::physics_version_latest));
    } else if ((arguments.size() == 3 || arguments.size() == 4) && arguments[0] == "unpack") {
        unpack(arguments[1], arguments[2], arguments.size() == 4 ? arguments[3] : "");
    } else {
        throw kartstep::InputError{"usage", "corpus_tool generate DATA | unpack DATA SCRIPT [NAME_PREFIX]"};
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "corpus_tool: %s\n", error.what());
    return 2;
}
