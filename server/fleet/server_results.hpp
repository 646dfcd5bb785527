#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "server/fleet/blobs.hpp"

// How room servers' results and replays lie on the broker. docs/fleet.md describes it for consumers.

namespace kartstep {

/// Each is a stream's name and the first word of its subjects: `races.POOL`, and blobs on the shelf
/// `replays`.
inline constexpr const char* races_stream = "races";
inline constexpr const char* replays_stream = "replays";
/// Of a replay or a track.
inline constexpr std::size_t published_file_bytes_max = std::size_t{256} << 20;

/// Starts the name of a reader that lasts only for one run.
inline constexpr std::string_view temporary_reader_prefix = "reader-";

/// Both keep what they are given, and refuse more when they are full.
void ensure_result_streams(Broker& broker);
/// The readers for which results are kept.
[[nodiscard]] std::vector<ConsumerState> durable_result_readers(Broker& broker);

/// What a result's JSON says of its files. The texts are safe as file names.
struct ResultKeys {
    std::string race_id;
    std::string track_hash;
    std::optional<BlobId> replay;
    std::optional<BlobId> track;
};

/// Empty if the text is not a result.
[[nodiscard]] std::optional<ResultKeys> read_result_keys(std::string_view json);

using ResultValue = std::variant<std::nullptr_t, std::string, std::uint64_t>;
using ResultChanges = std::vector<std::pair<std::string, ResultValue>>;

/// Adds `NAME_blob` and `NAME_bytes`, which are null without a blob.
void add_blob_keys(ResultChanges& changes, const std::string& name, const std::optional<BlobId>& blob);
/// A result with those keys set, on one line.
[[nodiscard]] std::string with_result_keys(std::string_view json, const ResultChanges& changes);

}  // namespace kartstep
