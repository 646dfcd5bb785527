#include "server/fleet/server_results.hpp"

#include <sodium.h>

#include <nlohmann/json.hpp>

#include "base/unicode.hpp"
#include "codec/text.hpp"
#include "net/messages.hpp"

namespace kartstep {
namespace {

using ResultJson = nlohmann::ordered_json;

constexpr std::int64_t races_stream_bytes_max = std::int64_t{1} << 30;
constexpr std::int64_t replays_stream_bytes_max = std::int64_t{4} << 30;

/// Not an object if the text is malformed.
ResultJson parse_result(std::string_view json) {
    // Printing recurses, so what nests deeper than any result does is left out.
    const auto shallow = [](int depth, ResultJson::parse_event_t, ResultJson&) { return depth < 16; };
    return ResultJson::parse(json, shallow, false);
}

std::optional<Digest> digest_in(const ResultJson& value) {
    const std::string hex = value.is_string() ? value.get<std::string>() : "";
    Digest digest{};
    const bool valid =
        hex.size() == 2 * digest.size() &&
        sodium_hex2bin(digest.data(), digest.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) == 0;
    return valid ? std::optional{digest} : std::nullopt;
}

std::optional<BlobId> blob_in(ResultJson& result, const std::string& name) {
    const std::optional<Digest> hash = digest_in(result[name + "_blob"]);
    const ResultJson& size = result[name + "_bytes"];
    if (!hash || !size.is_number_unsigned() || size.get<std::uint64_t>() > published_file_bytes_max) {
        return std::nullopt;
    }
    return BlobId{*hash, size.get<std::uint64_t>()};
}

}  // namespace

void ensure_result_streams(Broker& broker) {
    broker.ensure_streams({{.name = races_stream,
                            .subjects = std::string{races_stream} + ".*",
                            .bytes_max = races_stream_bytes_max},
                           {.name = replays_stream,
                            .subjects = std::string{replays_stream} + ".>",
                            .bytes_max = replays_stream_bytes_max,
                            .one_per_subject = true}});
}

std::vector<ConsumerState> durable_result_readers(Broker& broker) {
    std::vector<ConsumerState> readers = broker.durable_consumers(races_stream);
    std::erase_if(readers, [](const ConsumerState& reader) {
        return reader.expires && reader.name.starts_with(temporary_reader_prefix);
    });
    return readers;
}

std::optional<ResultKeys> read_result_keys(std::string_view json) {
    ResultJson result = parse_result(json);
    if (!result.is_object() || !result["race_id"].is_string()) {
        return std::nullopt;
    }
    std::string race_id = result["race_id"].get<std::string>();
    const std::optional<Digest> track = digest_in(result["track_hash"]);
    // A race's id is made of the same signs as a room's.
    if (!is_room_id(race_id) || !track) {
        return std::nullopt;
    }
    return ResultKeys{std::move(race_id), to_hex(*track), blob_in(result, "replay"),
                      blob_in(result, "track")};
}

void add_blob_keys(ResultChanges& changes, const std::string& name, const std::optional<BlobId>& blob) {
    changes.emplace_back(name + "_blob", blob ? ResultValue{to_hex(blob->hash)} : nullptr);
    changes.emplace_back(name + "_bytes", blob ? ResultValue{blob->size} : nullptr);
}

std::string with_result_keys(std::string_view json, const ResultChanges& changes) {
    ResultJson result = parse_result(json);
    for (const auto& [key, value] : changes) {
        result[key] = std::visit([](const auto& plain) { return ResultJson(plain); }, value);
    }
    return displayable_json(result.dump(-1, ' ', false, ResultJson::error_handler_t::replace));
}

}  // namespace kartstep
