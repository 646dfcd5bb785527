#pragma once

#include <memory>
#include <string>
#include <utility>

#include "base/input_error.hpp"
#include "import/imported_track.hpp"
#include "import/mesh/frame.hpp"

namespace kartstep::mesh {

/// A mesh with no driveline. It cannot be raced, but it can be drawn.
struct BareMesh {
    ImportedTrack track;
    Frame frame;
};

/// Refuses a mesh whose only fault is that it has no course.
class NoCourse : public InputError {
public:
    NoCourse(const std::string& message, BareMesh bare)
        : InputError{message}, bare_{std::make_shared<BareMesh>(std::move(bare))} {}

    [[nodiscard]] BareMesh& bare() const { return *bare_; }

private:
    std::shared_ptr<BareMesh> bare_;  ///< Shared, because copying an exception must not throw.
};

}  // namespace kartstep::mesh
