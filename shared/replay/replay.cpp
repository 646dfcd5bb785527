#include "replay/replay.hpp"

#include <algorithm>

#include "codec/integers.hpp"

namespace kartstep {

RunningDigest::RunningDigest(const ReplayHeader& header) : kart_count_{header.setup.karts.size()} {
    const Occasion& occasion = header.occasion;
    hasher_.add_bytes(setup_digest(header.setup, occasion.info));
    hasher_.add_bytes(bytes_of(header.track_name));
    hasher_.add_integer(occasion.started_at);
    hasher_.add_integer(to_raw(occasion.room));
    hasher_.add_integer(to_raw(occasion.strict));
    hasher_.add_integer(to_raw(occasion.seed_is_fixed));
}

void RunningDigest::add_row(const Row& row) {
    const auto append = [this](auto value) {
        append_little_endian(scratch_, static_cast<std::uint64_t>(value), sizeof value);
    };
    scratch_.clear();
    for (std::size_t kart = 0; kart < kart_count_; ++kart) {
        append(row.inputs[kart].x);
        append(row.inputs[kart].y);
        append(row.inputs[kart].buttons);
        append(row.sources[kart]);
    }
    for (std::size_t i = 0; i < std::min<std::size_t>(row.command_count, Row::commands_max); ++i) {
        // No kind has this value, so commands without a duration keep the digest that release 1 gave them.
        constexpr std::uint8_t timed = 0xff;
        if (row.commands[i].ticks != 0) {
            append(timed);
            append(row.commands[i].ticks);
        }
        append(row.commands[i].kind);
        append(row.commands[i].kart);
        std::ranges::for_each(row.commands[i].values, append);
    }
    hasher_.add_bytes(scratch_);
}

void RunningDigest::add_state_hash(std::uint64_t hash) {
    hasher_.add_integer(static_cast<std::int64_t>(hash));
}

void RunningDigest::add_takeover(const Takeover& takeover) {
    Hasher& hasher = takeovers_ ? *takeovers_ : takeovers_.emplace("kartstep replay takeovers 1");
    hasher.add_integer(takeover.tick);
    hasher.add_integer(takeover.kart);
    hasher.add_bytes(bytes_of(takeover.player.id));
    hasher.add_bytes(bytes_of(takeover.player.name));
    hasher.add_bytes(takeover.player.data);
}

Digest RunningDigest::finish(const Claim& claim) const {
    Hasher hasher = hasher_;
    // No row is empty, so this marks the end of them.
    hasher.add_bytes({});
    hasher.add_integer(to_raw(claim.end));
    hasher.add_bytes(bytes_of(claim.stop_reason));
    hasher.add_integer(static_cast<std::int64_t>(claim.final_hash));
    for (const Standing& standing : claim.standings) {
        for (const std::int64_t value :
             {standing.time, standing.best_lap, to_raw(standing.distance), to_raw(standing.respawns),
              to_raw(standing.kart), to_raw(standing.place), to_raw(standing.laps_done),
              to_raw(standing.finished)}) {
            hasher.add_integer(value);
        }
    }
    for (const Microseconds lost : claim.time_lost) {
        hasher.add_integer(lost);
    }
    if (!takeovers_) {
        return hasher.digest();
    }
    // In a domain of its own, so that no replay without takeovers has the digest of one with them.
    Hasher outer = *takeovers_;
    outer.add_bytes(hasher.digest());
    return outer.digest();
}

bool has_true_digest(const Replay& replay) {
    if (!replay.claim) {
        return false;
    }
    RunningDigest digest{replay.header};
    std::size_t tick = 0;
    for (const Row& row : replay.rows) {
        digest.add_row(row);
        if (++tick % state_hash_period == 0) {
            digest.add_state_hash(replay.state_hashes.at(tick / state_hash_period - 1));
        }
    }
    for (const Takeover& takeover : replay.takeovers) {
        digest.add_takeover(takeover);
    }
    return digest.finish(*replay.claim) == replay.claim->digest;
}

std::optional<PublicKey> signer_of(const Replay& replay) {
    const std::optional<Claim>& claim = replay.claim;
    if (claim && claim->signature && is_genuine(*claim->signature, replay_signature_domain, claim->digest) &&
        has_true_digest(replay)) {
        return claim->signature->signer;
    }
    return std::nullopt;
}

}  // namespace kartstep
