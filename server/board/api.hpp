#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "server/board/door.hpp"
#include "server/board/intake.hpp"
#include "server/host/http_routes.hpp"

namespace kartstep {

/// The routes of docs/board-openapi.yaml, and the pages: a handler for an `HttpServer` that has the door.
struct BoardApi {
    /// That may wait. Each races its replay again, so they are drawn one at a time.
    static constexpr int plots_max = 4;

    [[nodiscard]] static std::span<const HttpRoute<BoardApi>> routes();
    [[nodiscard]] HttpResponse operator()(const HttpRequest& request) const;

    BoardStore* store = nullptr;
    ReplayIntake* intake = nullptr;
    const BoardDoor* door = nullptr;
    Log* log = nullptr;
    std::filesystem::path viewer;  ///< Empty if there is none.
    std::function<std::string()> metrics;
    std::shared_ptr<std::mutex> plotter = std::make_shared<std::mutex>();
};

}  // namespace kartstep
