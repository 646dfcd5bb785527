#pragma once

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {

/// One of the manual's OpenAPI files, which are YAML in block style.
struct OpenApi {
    explicit OpenApi(const std::string& file) : text{file_text(source_path(file))} {
        std::vector<std::string> path;
        std::istringstream lines{text};
        for (std::string line; std::getline(lines, line);) {
            if (const std::size_t indent = line.find_first_not_of(' '); indent != std::string::npos) {
                path.resize(indent / 2);
                path.push_back(line.substr(indent, line.find(':') - indent));
                key_paths.insert(path);
            }
        }
    }

    /// Such as `GET /healthz`.
    [[nodiscard]] std::set<std::string> routes() const {
        std::set<std::string> names;
        for (std::vector<std::string> path : key_paths) {
            if (path.size() == 3 && path[0] == "paths" && path[2] != "parameters") {
                std::ranges::transform(path[2], path[2].begin(),
                                       [](char c) { return static_cast<char>(std::toupper(c)); });
                names.insert(path[2] + ' ' + path[1]);
            }
        }
        return names;
    }

    [[nodiscard]] std::set<std::string> keys_of(const std::string& schema) const {
        std::set<std::string> keys;
        for (const auto& path : key_paths) {
            if (path.size() == 5 && path[1] == "schemas" && path[2] == schema && path[3] == "properties") {
                keys.insert(path[4]);
            }
        }
        return keys;
    }

    void check_keys(const nlohmann::json& object, const std::string& schema) const {
        std::set<std::string> keys;
        for (const auto& entry : object.items()) {
            keys.insert(entry.key());
        }
        BOOST_TEST(keys == keys_of(schema), boost::test_tools::per_element());
    }

    std::string text;
    std::set<std::vector<std::string>> key_paths;
};

/// As `OpenApi::routes` has them.
std::set<std::string> route_names(const auto& routes) {
    std::set<std::string> names;
    for (const auto& route : routes) {
        names.insert(std::string{route.method} + ' ' + std::string{route.path});
    }
    return names;
}

}  // namespace kartstep::test
