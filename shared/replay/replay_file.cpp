#include "replay/replay_file.hpp"

#include "codec/files.hpp"
#include "replay/chunks.hpp"
#include "replay/reader.hpp"

namespace kartstep {
namespace {

std::string_view reason_to_keep_replay(const std::filesystem::path& path) {
    const auto [replay, fault] = read_replay(read_file(path, replay_bytes_max));
    if (replay && replay->claim) {
        return replay->claim->signature ? "is a signed replay" : "";
    }
    if (replay) {
        return replay->header.occasion.room == RoomKind::local ? "" : "is a server's unfinished replay";
    }
    return fault->verdict == Verdict::incomplete ? "" : "is a replay that cannot be read, and may be signed";
}

}  // namespace

const FileKind replay_file{.name = "a replay", .mark = replay_mark, .reason_to_keep = reason_to_keep_replay};

}  // namespace kartstep
