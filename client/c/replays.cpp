#include <cmath>

#include "client/c/boundary.hpp"
#include "client/c/replay_source.hpp"
#include "client/c/session.hpp"
#include "client/replay_session.hpp"
#include "codec/error.hpp"
#include "replay/reader.hpp"

using namespace kartstep;
using namespace kartstep::capi;

kartstep_status kartstep_session_open_replay(const kartstep_replay_source* source,
                                             kartstep_session** session) {
    return guarded([&] {
        required(session, "session") = nullptr;
        const ReplaySource file{read_struct(source, "source")};
        auto [replay, fault] = read_replay(file.bytes());
        if (!replay || (fault && fault->verdict != Verdict::incomplete)) {
            throw InputError{file.name(), fault.value().reason};
        }
        ReplayPlayer player =
            value_or_throw(ReplayPlayer::open(std::make_shared<const Replay>(*std::move(replay)),
                                              file.track_finder(), file.expected(), file.beside_finder()),
                           file.name());
        *session =
            new LocalHandle<ReplaySession>{[&](LocalPlayers&) { return ReplaySession{std::move(player)}; }};
    });
}

kartstep_status kartstep_session_seek(kartstep_session* session, double time) {
    return guarded([&] {
        if (std::isnan(time)) {
            throw ArgumentError{"time", "is not a number"};
        }
        auto& handle = required_kind<LocalHandle<ReplaySession>>(session, "a replay");
        handle.local.seek(time * ticks_per_second + handle.local.current_race().race.setup().countdown_ticks);
        handle.collect();
    });
}
