#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace kartstep::stk {

/// What an import could not represent: a warning for each kind of thing, which names them.
class Omissions {
public:
    void add(const std::string& what, const std::string& name) { names_[what].insert(name.substr(0, 80)); }

    [[nodiscard]] std::vector<std::string> warnings() const {
        std::vector<std::string> lines;
        for (const auto& [what, names] : names_) {
            std::string& line = lines.emplace_back(what + ':');
            std::size_t shown = 0;
            for (const std::string& name : names) {
                if (shown == names_max) {
                    line += " and " + std::to_string(names.size() - shown) + " more";
                    break;
                }
                line += (shown++ == 0 ? " " : ", ") + name;
            }
        }
        return lines;
    }

private:
    static constexpr std::size_t names_max = 30;

    std::map<std::string, std::set<std::string>> names_;
};

}  // namespace kartstep::stk
