#include "report/json.hpp"

#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/unicode.hpp"

namespace kartstep {

using Value = nlohmann::ordered_json;

Json::Json() : value_{std::make_unique<Value>()} {}
Json::Json(bool value) : value_{std::make_unique<Value>(value)} {}
Json::Json(std::int64_t value) : value_{std::make_unique<Value>(value)} {}
Json::Json(std::uint64_t value) : value_{std::make_unique<Value>(value)} {}
Json::Json(double value) : value_{std::make_unique<Value>(value)} {}
Json::Json(std::string_view value) : value_{std::make_unique<Value>(value)} {}
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::array() {
    Json list;
    *list.value_ = Value::array();
    return list;
}

Json& Json::set(std::string_view key, Json value) {
    (*value_)[std::string{key}] = std::move(*value.value_);
    return *this;
}

Json& Json::push(Json value) {
    value_->push_back(std::move(*value.value_));
    return *this;
}

std::string Json::text() const {
    return displayable_json(value_->dump(-1, ' ', false, Value::error_handler_t::replace));
}

void Json::print() const {
    std::puts(text().c_str());
    std::fflush(stdout);
}

}  // namespace kartstep
