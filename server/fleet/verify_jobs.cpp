#include "server/fleet/verify_jobs.hpp"

#include <fmt/format.h>

#include "codec/snapshot_codec.hpp"
#include "replay/chunks.hpp"
#include "replay/preparation.hpp"
#include "replay/reader.hpp"
#include "server/fleet/job_codec.hpp"

namespace kartstep {
namespace {

constexpr std::size_t slice_replays_max = 32;
/// A slice ends with the replay that passes it. Usual replays of this size are a fifth of a second's work.
constexpr std::size_t slice_bytes_enough = std::size_t{448} << 10;
constexpr std::size_t known_tracks_max = 32;

struct ReplayOpening {
    ReplayHeader header;
    bool embeds_track = false;
};

/// Without the cost of reading the rows. Empty if the header is unreadable.
std::optional<ReplayOpening> read_opening(ByteView file) {
    ChunkReader chunks{file};
    if (std::holds_alternative<Fault>(chunks.next())) {
        return std::nullopt;
    }
    const std::optional<Replay> start = read_replay(file.first(chunks.offset())).replay;
    if (!start) {
        return std::nullopt;
    }
    const std::variant<Chunk, Fault> second = chunks.next();
    const Chunk* const chunk = std::get_if<Chunk>(&second);
    return ReplayOpening{start->header, chunk != nullptr && chunk->kind == ChunkKind::track};
}

Bytes encode_orders(const std::vector<const FleetVerifier::Order*>& orders, const Expectations& expected) {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<fleet::ReplayOrder>> replays;
    replays.reserve(orders.size());
    for (const FleetVerifier::Order* const order : orders) {
        const auto track = order->track ? add_blob_id(builder, order->track->id) : 0;
        replays.push_back(fleet::CreateReplayOrder(builder, add_bytes(builder, order->file), track));
    }
    Bytes trusted;
    for (const PublicKey& key : expected.trusted) {
        trusted.insert(trusted.end(), key.bytes.begin(), key.bytes.end());
    }
    Bytes rules;
    for (const Digest& hash : expected.rules) {
        rules.insert(rules.end(), hash.begin(), hash.end());
    }
    return finish_table(builder,
                        fleet::CreateVerifyJobDirect(builder, &replays, &trusted, &rules, expected.budget));
}

std::vector<Digest> digests_in(ByteView bytes) {
    std::vector<Digest> digests;
    for (; !bytes.empty(); bytes = bytes.subspan(sizeof(Digest))) {
        digests.push_back(digest_from(bytes.first(std::min(bytes.size(), sizeof(Digest)))));
    }
    return digests;
}

flatbuffers::Offset<fleet::ReplayChecked> add_checked(flatbuffers::FlatBufferBuilder& builder,
                                                      const Verification& checked) {
    std::vector<flatbuffers::Offset<fleet::KartChecked>> karts;
    Bytes state;
    if (const std::optional<Simulated>& run = checked.simulated) {
        state = encode_snapshot(run->race, run->state);
        for (std::size_t kart = 0; kart < run->race.kart_count(); ++kart) {
            const auto laps = builder.CreateVector(run->times[kart].laps);
            const auto splits = builder.CreateVector(run->times[kart].splits);
            const auto inputs = builder.CreateVector<std::uint32_t>(
                input_statistics.size(),
                [&](std::size_t i) { return run->inputs[kart].*input_statistics[i].value; });
            const auto steering = builder.CreateVector(run->steering[kart]);
            karts.push_back(fleet::CreateKartChecked(
                builder, run->assistance[kart].bot_ticks, run->assistance[kart].commands,
                add_bytes(builder, run->fingerprints[kart]), laps, splits, inputs, steering));
        }
    }
    const auto reason = builder.CreateString(checked.reason);
    const auto signer = checked.signer ? add_bytes(builder, checked.signer->bytes) : 0;
    const auto snapshot = add_bytes(builder, state);
    const auto time_lost = builder.CreateVector(checked.time_lost);
    const TickRange ticks = checked.differing.value_or(TickRange{});
    return fleet::CreateReplayChecked(builder, static_cast<std::uint8_t>(checked.verdict), reason,
                                      ticks.first, ticks.last, signer, snapshot, builder.CreateVector(karts),
                                      time_lost);
}

/// Throws `InputError`, as do the next two.
std::vector<Microseconds> read_times(const flatbuffers::Vector<Microseconds>* times) {
    if (times == nullptr || times->size() == 0) {
        return {};
    }
    if (reinterpret_cast<std::uintptr_t>(times->Data()) % sizeof(Microseconds) != 0) {
        throw InputError{"a verdict's times are malformed"};
    }
    return {times->begin(), times->end()};
}

void read_verdict(const fleet::ReplayChecked& table, Verification& checked) {
    checked.verdict = static_cast<Verdict>(table.verdict());
    const bool passes = Expectations{}.accepts(checked.verdict);
    if (checked.verdict > Verdict::untrusted || (passes && table.state() == nullptr)) {
        throw InputError{"a verdict is malformed"};
    }
    checked.reason = field_string(table.reason());
    if (checked.verdict == Verdict::mismatch) {
        checked.differing = TickRange{table.first_tick(), table.last_tick()};
    }
    if (table.signer() != nullptr) {
        checked.signer = PublicKey{digest_from(field_bytes(table.signer()))};
    }
    checked.time_lost = read_times(table.time_lost());
    if (!checked.time_lost.empty() && checked.time_lost.size() != checked.header->setup.karts.size()) {
        throw InputError{"a verdict's lost time is malformed"};
    }
}

Simulated read_simulated(const fleet::ReplayChecked& table, const Race& race) {
    Simulated run{race, value_or_throw(decode_snapshot(race, field_bytes(table.state())), "a last state")};
    if (table.karts() == nullptr || table.karts()->size() != race.kart_count()) {
        throw InputError{"a verdict has the wrong number of karts"};
    }
    for (flatbuffers::uoffset_t kart = 0; kart < table.karts()->size(); ++kart) {
        const fleet::KartChecked& one = *table.karts()->Get(kart);
        run.assistance[kart] = {one.bot_ticks(), one.commands()};
        run.fingerprints[kart] = digest_from(field_bytes(one.fingerprint()));
        run.times.push_back({read_times(one.lap_times()), read_times(one.splits())});
        if (one.input_statistics() == nullptr || one.input_statistics()->size() != input_statistics.size() ||
            one.steering() == nullptr || one.steering()->size() > steering_ticks_max) {
            throw InputError{"a verdict's inputs are malformed"};
        }
        InputStatistics& inputs = run.inputs.emplace_back();
        for (flatbuffers::uoffset_t i = 0; i < input_statistics.size(); ++i) {
            inputs.*input_statistics[i].value = one.input_statistics()->Get(i);
        }
        run.steering.emplace_back(one.steering()->begin(), one.steering()->end());
    }
    return run;
}

}  // namespace

std::string verify_queue(int physics_version) {
    return job_queue("verify", physics_version);
}

void FleetVerifier::add(const std::string& name, Bytes file, const TrackFinder& find_track,
                        const BesideFinder& beside, Deliver deliver) {
    const std::optional<ReplayOpening> opening = read_opening(file);
    Item item{.checked = opening ? verify_header(opening->header, expected_) : Verification{},
              .deliver = std::move(deliver),
              .order = Order{.name = name, .file = std::move(file)}};
    if (!opening || item.checked.verdict == Verdict::wrong_rules ||
        (!opening->embeds_track && !find_track_for(item, find_track, beside))) {
        // There is nothing to simulate.
        add(verify_replay(item.order->file, find_track, expected_, beside), std::move(item.deliver));
        return;
    }
    const ReplayHeader& header = opening->header;
    const std::string queue = verify_queue(header.setup.physics_version);
    if (!slice_queue_.empty() && slice_queue_ != queue) {
        flush();
    }
    slice_queue_ = queue;
    slice_bytes_ += item.order->file.size();
    push(std::move(item));
}

void FleetVerifier::add(Verification settled, Deliver deliver) {
    push({std::move(settled), std::move(deliver)});
}

void FleetVerifier::finish() {
    flush();
    submitter_->finish();
}

bool FleetVerifier::find_track_for(Item& item, const TrackFinder& find_track, const BesideFinder& beside) {
    const ReplayHeader& header = *item.checked.header;
    WorkBudget budget = strangers_budget(expected_);
    // Checking the signature means reading every row, so it is left to a worker unless it decides what is
    // built.
    if (!expected_.trusted.empty() && beside && beside(header.setup.track_hash, budget.track)) {
        budget = budget_for(read_replay(item.order->file).replay.value(), expected_);
    }
    const TrackOrFault found = find_named_track(header, budget, find_track, beside);
    const LoadedTrack* const track = std::get_if<LoadedTrack>(&found);
    if (track == nullptr) {
        return false;
    }
    KnownTrack& known = remember(*track);
    if (!known.blob) {
        known.blob = std::make_shared<const SharedBlob>(encode_track(track->track->data()));
    }
    item.track = known.loaded.track;
    item.order->track = known.blob;
    return true;
}

void FleetVerifier::push(Item item) {
    slice_.push_back(std::move(item));
    if (slice_.size() == slice_replays_max || slice_bytes_ >= slice_bytes_enough) {
        flush();
    }
}

void FleetVerifier::flush() {
    FleetJob job{.queue = std::exchange(slice_queue_, {})};
    std::vector<const Order*> orders;
    for (const Item& item : slice_) {
        if (item.order) {
            orders.push_back(&*item.order);
            if (item.order->track) {
                job.blobs.insert(item.order->track);
            }
        }
    }
    if (!orders.empty()) {
        job.about = orders.front()->name + (orders.size() > 1 ? " to " + orders.back()->name : "");
        job.content = encode_orders(orders, expected_);
    }
    job.deliver = [this, items = std::exchange(slice_, {})](const Bytes& outcome) mutable {
        try {
            complete(items, outcome);
        } catch (const InputError& error) {
            throw MalformedOutcome{error.what()};
        }
        for (const Item& item : items) {
            item.deliver(item.checked);
        }
    };
    slice_bytes_ = 0;
    submitter_->submit(std::move(job));
}

void FleetVerifier::complete(std::vector<Item>& items, const Bytes& outcome) {
    const auto ordered =
        std::ranges::count_if(items, [](const Item& item) { return item.order.has_value(); });
    if (ordered == 0) {
        return;
    }
    const auto& replays = *fleet_table<fleet::VerifyOutcome>(outcome, "it").replays();
    if (replays.size() != ordered) {
        throw InputError{"it does not hold these replays"};
    }
    flatbuffers::uoffset_t next = 0;
    for (Item& item : items) {
        if (item.order) {
            const fleet::ReplayChecked& table = *replays.Get(next++);
            read_verdict(table, item.checked);
            if (table.state() != nullptr) {
                item.checked.simulated = read_simulated(table, race_of(item));
            }
        }
    }
}

/// By name too, which results show and the hash leaves out.
FleetVerifier::KnownTrack& FleetVerifier::remember(const LoadedTrack& track) {
    for (KnownTrack& known : tracks_) {
        if (known.loaded.hash == track.hash && known.loaded.track->data().name == track.track->data().name) {
            return known;
        }
    }
    if (tracks_.size() == known_tracks_max) {
        tracks_.pop_front();
    }
    return tracks_.emplace_back(KnownTrack{track});
}

/// For a replay that a worker has simulated. An embedded track is built once, not for each replay.
Race FleetVerifier::race_of(const Item& item) {
    const ReplayHeader& header = *item.checked.header;
    std::shared_ptr<const Track> track = item.track;
    for (const KnownTrack& known : tracks_) {
        if (!track && known.loaded.hash == header.setup.track_hash &&
            known.loaded.track->data().name == header.track_name) {
            track = known.loaded.track;
        }
    }
    if (track) {
        return value_or_throw(Race::create(header.setup, track), item.order->name);
    }
    const std::variant<PreparedRace, Fault> prepared = prepare_race(
        read_replay(item.order->file).replay.value(),
        [](const Digest&) { return Problem{"no worker was sent it"}; }, expected_);
    if (const Fault* const fault = std::get_if<Fault>(&prepared)) {
        throw InputError{item.order->name, fault->reason};
    }
    const Race& race = std::get<PreparedRace>(prepared).race;
    (void)remember({race.shared_track(), header.setup.track_hash});
    return race;
}

Bytes run_verify_job(const Bytes& content, JobTracks& tracks) {
    const auto& slice = fleet_table<fleet::VerifyJob>(content, "the job");
    if (slice.replays()->size() > slice_replays_max) {
        throw InputError{fmt::format("the job has more than {} replays", slice_replays_max)};
    }
    Expectations expected{.rules = digests_in(field_bytes(slice.rules())), .budget = slice.budget()};
    for (const Digest& key : digests_in(field_bytes(slice.trusted()))) {
        expected.trusted.push_back({key});
    }
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<fleet::ReplayChecked>> replays;
    for (const fleet::ReplayOrder* const order : *slice.replays()) {
        const auto find_track = [&](const Digest&) -> Result<LoadedTrack> {
            if (order->track() == nullptr) {
                return Problem{"the job does not have it"};
            }
            return tracks.find(read_blob_id(*order->track(), baked_track_bytes_max))->loaded();
        };
        replays.push_back(
            add_checked(builder, verify_replay(field_bytes(order->file()), find_track, expected)));
        if (builder.GetSize() > job_bytes_max) {
            throw InputError{"its outcome is too large"};
        }
    }
    return finish_table(builder, fleet::CreateVerifyOutcomeDirect(builder, &replays));
}

}  // namespace kartstep
