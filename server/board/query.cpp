#include "server/board/query.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "codec/integers.hpp"
#include "codec/text.hpp"
#include "codec/text_input.hpp"
#include "server/host/http_routes.hpp"

namespace kartstep {
namespace {

[[noreturn]] void refuse_query(const std::string& message) {
    throw OperationError{OperationError::Code::bad_request, message};
}

}  // namespace

BoardQuery::BoardQuery(const HttpRequest& request, std::initializer_list<std::string_view> known)
    : request_{&request} {
    for (const auto& [name, value] : request.query) {
        if (std::ranges::count(known, name) == 0) {
            refuse_query(fmt::format("'{}' is none of {}", name, fmt::join(known, ", ")));
        }
        if (request.query.count(name) > 1) {
            refuse_query(fmt::format("'{}' is given twice", name));
        }
    }
}

std::optional<std::string> BoardQuery::find(const std::string& name) const {
    const auto found = request_->query.find(name);
    return found == request_->query.end() ? std::nullopt : std::optional{found->second};
}

std::string BoardQuery::player() const {
    const std::optional<std::string> id = find("player");
    if (!id) {
        refuse_query("give 'player', a player's id");
    }
    return *id;
}

std::size_t BoardQuery::limit(std::size_t usual) const {
    const std::optional<std::string> text = find("limit");
    return text ? number_in_url("limit", *text, 1, page_size_max) : usual;
}

std::int64_t BoardQuery::after_number() const {
    constexpr std::int64_t latest = std::numeric_limits<std::int64_t>::max();
    const std::optional<std::string> text = find("after");
    return text ? static_cast<std::int64_t>(number_in_url("after", *text, 0, latest)) : latest;
}

RankedRun BoardQuery::after_time() const {
    const std::optional<std::string> text = find("after");
    if (!text) {
        return {};
    }
    Bytes packed(text->size() / 2);
    const auto numbers = read_hex(*text, packed) ? unpack_integers(packed) : Problem{};
    if (!numbers || numbers->size() != 3) {
        refuse_query("'after' must be the 'next_after' of a page");
    }
    return {(*numbers)[0], (*numbers)[1], (*numbers)[2]};
}

std::string cursor_text(const RankedRun& last) {
    return to_hex(pack_integers(std::array{last.time, last.raced_at, last.run}));
}

}  // namespace kartstep
