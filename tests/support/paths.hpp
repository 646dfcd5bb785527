#pragma once

#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>

namespace kartstep::test {

/// A path in the checkout.
inline std::filesystem::path source_path(const std::filesystem::path& relative) {
    return KARTSTEP_SOURCE_DIR / relative;
}

/// A path among other people's files, which the project cannot ship: under `$KARTSTEP_SAMPLES`.
inline std::filesystem::path sample_path(const std::filesystem::path& relative) {
    const char* const folder = std::getenv("KARTSTEP_SAMPLES");
    return folder != nullptr ? folder / relative : source_path("../shared/samples") / relative;
}

/// A decorator that skips a test, with the reason, unless `path` exists.
inline boost::unit_test::precondition needs(const std::filesystem::path& path) {
    return boost::unit_test::precondition{[path](boost::unit_test::test_unit_id) {
        boost::test_tools::assertion_result present{std::filesystem::exists(path)};
        present.message() << path << " is missing";
        return present;
    }};
}

/// An empty folder that goes away with the object.
class TemporaryFolder {
public:
    TemporaryFolder() { std::filesystem::create_directory(path_); }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / ("kartstep-test-" + std::to_string(std::random_device{}()));
};

}  // namespace kartstep::test
