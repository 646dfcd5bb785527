#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "server/board/ranking.hpp"
#include "server/host/http_server.hpp"

namespace kartstep {

/// The parameters in a request's URL. It throws `OperationError` for one that is unknown, repeated or wrong.
class BoardQuery {
public:
    static constexpr std::size_t page_size_usual = 50;
    static constexpr std::size_t page_size_max = 200;

    /// `request` must outlive it.
    BoardQuery(const HttpRequest& request, std::initializer_list<std::string_view> known);

    [[nodiscard]] std::string player() const;
    [[nodiscard]] std::size_t limit(std::size_t usual = page_size_usual) const;
    /// `after`, for a list that goes from the latest number down.
    [[nodiscard]] std::int64_t after_number() const;
    /// `after`, for a list of times.
    [[nodiscard]] RankedRun after_time() const;

private:
    [[nodiscard]] std::optional<std::string> find(const std::string& name) const;

    const HttpRequest* request_;
};

/// What `after_time` reads. It holds the place even if that run is gone by the next page.
[[nodiscard]] std::string cursor_text(const RankedRun& last);

}  // namespace kartstep
