#include "import/mesh/layout_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "codec/error.hpp"
#include "import/text_file.hpp"

namespace kartstep::mesh {
namespace {

/// Metres of road on each side, where no row gives a width.
constexpr Fixed default_half_width = 7_fx;

/// The position of each column, by its name in lower case.
using Columns = std::multimap<std::string, std::size_t, std::less<>>;

/// Drops units, as in `X (m)` and `x_m`.
Columns columns_of(const CsvRow& row) {
    Columns columns;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
        std::string name = lower_case(trimmed(row.cell(i).substr(0, row.cell(i).find_first_of("(["))));
        name.resize(name.size() - (name.ends_with("_m") || name.ends_with(" m") ? 2 : 0));
        columns.emplace(std::move(name), i);
    }
    return columns;
}

class RowReader {
public:
    RowReader(const CsvTable& table, const Frame& frame, const Settings& settings, Course& course)
        : table_{table},
          frame_{frame},
          settings_{settings},
          course_{course},
          height_column_{frame.z_up ? "z" : "y"} {}

    void read() {
        const std::string_view depth_column = frame_.z_up ? "y" : "z";
        const auto header = std::ranges::find_if(table_.rows(), [&](const CsvRow& row) {
            const Columns columns = columns_of(row);
            return columns.contains("x") && columns.contains(depth_column);
        });
        if (header == table_.rows().end()) {
            throw InputError{
                table_.file(),
                fmt::format("needs a header row with the columns x and {}, and {} if it gives heights",
                            depth_column, height_column_)};
        }
        columns_ = columns_of(*header);
        for (const char* name : {"kind", "x", "y", "z", "width", "left", "right"}) {
            if (columns_.count(name) > 1) {
                table_.fail(*header, fmt::format("two columns are named {}", name));
            }
        }
        refuse_misnamed_columns(*header);
        for (auto row = header + 1; row != table_.rows().end(); ++row) {
            if (!row->comment && row->cells != header->cells) {
                read_row(*row);
            }
        }
    }

private:
    /// Other columns are ignored, but not one that is plainly meant as the kind or a width.
    void refuse_misnamed_columns(const CsvRow& header) const {
        for (const auto& [name, column] : columns_) {
            const auto holds_role = [&, index = column](const CsvRow& row) {
                // A column of notes may well say "start" or "checkpoint".
                return row.line > header.line &&
                       role_named(row.cell(index)).value_or(Role::start) < Role::start;
            };
            if (!columns_.contains("kind") && std::ranges::any_of(table_.rows(), holds_role)) {
                table_.fail(header, fmt::format("the column {} holds kinds; name it kind", excerpt(name)));
            }
            if (!columns_.contains(height_column_) &&
                (name == "height" || name.starts_with("elev") || name.starts_with("alt"))) {
                table_.fail(header, fmt::format("name the column {} {}", excerpt(name), height_column_));
            }
            if (name != "width" && name.find("width") != std::string::npos) {
                table_.fail(header, fmt::format("name the column {} width, left or right", excerpt(name)));
            }
        }
    }

    [[nodiscard]] std::string_view cell(const CsvRow& row, std::string_view name) const {
        const auto column = columns_.find(name);
        return column == columns_.end() ? std::string_view{} : row.cell(column->second);
    }

    [[nodiscard]] double number(const CsvRow& row, std::string_view name) const {
        return to_double(table_.number(row, columns_.find(name)->second, name));
    }

    [[nodiscard]] Angle angle(const CsvRow& row, std::string_view name) const {
        const double degrees = cell(row, name).empty() ? 0 : number(row, name);
        if (std::abs(degrees) > 360) {
            table_.fail(row, fmt::format("{} must be from -360 to 360 degrees", name));
        }
        return Angle::from_raw(std::llround(std::ldexp(degrees / 360, 32)));
    }

    [[nodiscard]] Role role_of(const CsvRow& row, std::string_view kind) const {
        if (const std::optional<Role> role = role_named(kind.substr(kind.starts_with('@') ? 1 : 0))) {
            return *role;
        }
        if (!kind.starts_with('@')) {
            table_.fail(row, fmt::format("the kind {} is not {}; a game's own marker begins with @",
                                         excerpt(kind), role_list));
        }
        if (const auto objection = objection_to_marker(marker_name(kind.substr(1)), settings_.markers)) {
            table_.fail(row, fmt::format("the kind {} is refused: {}", excerpt(kind), *objection));
        }
        return Role::marker;
    }

    void read_row(const CsvRow& row) {
        const std::string kind = columns_.contains("kind") ? lower_case(cell(row, "kind")) : "driveline";
        const Role role = role_of(row, kind);
        const std::string place = place_in(table_.file(), row.line);
        const bool lacks_height = cell(row, height_column_).empty();
        const auto coordinate = [&](std::string_view name) {
            return lacks_height && name == height_column_ ? 0 : number(row, name);
        };
        const Point point = MeshBuilder{place}.point(
            frame_.metres({coordinate("x"), coordinate("y"), coordinate("z")}), "the point");
        if (role != Role::driveline && role != Role::branch) {
            Mark mark{role, point, fmt::format("{}: {}", place, excerpt(kind)), lacks_height};
            if (role == Role::marker) {
                mark.name = marker_name(cell(row, "kind").substr(1));
            }
            if (role == Role::marker || role == Role::spawn) {
                mark.heading = angle(row, "heading");
                mark.pitch = angle(row, "pitch");
                mark.roll = angle(row, "roll");
            }
            course_.has_start_row |= role == Role::start;
            course_.add_mark(std::move(mark));
            return;
        }
        Way& way = role == Role::branch ? branch(kind, place) : driveline(row);
        way.lacks_height.push_back(lacks_height);
        std::vector<DrivelineNode>& nodes = way.nodes;
        if (++node_count_ > driveline_nodes_max) {
            table_.fail(row, "the driveline and its branches have more than 60,000 points");
        }
        DrivelineNode node =
            nodes.empty() ? DrivelineNode{{}, default_half_width, default_half_width} : nodes.back();
        node.centre = point;
        if (const std::optional<Fixed> whole = width(row, "width")) {
            node.left = node.right = *whole / 2;
        }
        node.left = width(row, "left").value_or(node.left);
        node.right = width(row, "right").value_or(node.right);
        nodes.push_back(node);
    }

    [[nodiscard]] std::optional<Fixed> width(const CsvRow& row, std::string_view name) const {
        if (cell(row, name).empty()) {
            return std::nullopt;
        }
        const double metres = number(row, name) * frame_.scale;
        if (metres < 0 || metres > static_cast<double>(node_width_max.floor())) {
            table_.fail(row, fmt::format("{} must be from 0 to 500 m", name));
        }
        return Point::metres(std::lround(metres * (1 << Point::fraction_bits)));
    }

    Way& driveline(const CsvRow& row) {
        if (!course_.driveline) {
            course_.ordered = true;
            return course_.driveline.emplace(Way{.place = table_.file() + ": the driveline"});
        }
        if (!course_.ordered) {
            table_.fail(row, "the mesh has an @driveline already; keep one of the two");
        }
        return *course_.driveline;
    }

    Way& branch(const std::string& kind, const std::string& place) {
        const auto [entry, is_new] = branches_.try_emplace(kind, course_.branches.size());
        if (is_new) {
            course_.add_branch({.place = fmt::format("{}: {}", place, excerpt(kind))});
        }
        return course_.branches[entry->second];
    }

    const CsvTable& table_;
    const Frame& frame_;
    const Settings& settings_;
    Course& course_;
    std::string_view height_column_;
    Columns columns_;
    std::map<std::string, std::size_t> branches_;
    std::size_t node_count_ = 0;
};

}  // namespace

void add_layout_rows(const CsvTable& table, const Frame& frame, const Settings& settings, Course& course) {
    RowReader{table, frame, settings, course}.read();
}

}  // namespace kartstep::mesh
