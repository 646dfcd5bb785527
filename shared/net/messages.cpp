#include "net/messages.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "codec/flat_table.hpp"
#include "wire_generated.h"

namespace kartstep {
namespace {

/// Adds one message's table to a builder. Its parts are named first, so that they are laid out in one order
/// by every compiler.
struct MessageWriter {
    using Root = flatbuffers::Offset<wire::Message>;

    flatbuffers::FlatBufferBuilder& builder;

    template <class Table>
    [[nodiscard]] Root root(flatbuffers::Offset<Table> body) const {
        return wire::CreateMessage(builder, wire::BodyTraits<Table>::enum_value, body.Union());
    }

    [[nodiscard]] static std::int8_t vote_of(std::optional<std::uint8_t> vote) {
        return vote ? static_cast<std::int8_t>(*vote) : std::int8_t{-1};
    }

    [[nodiscard]] flatbuffers::Offset<wire::CupTable> add_cup(const std::optional<CupTable>& cup) const {
        if (!cup) {
            return 0;
        }
        std::vector<flatbuffers::Offset<wire::CupKart>> karts;
        for (const CupKart& row : cup->karts) {
            const auto name = builder.CreateString(row.name);
            const auto id = builder.CreateString(row.player_id);
            karts.push_back(wire::CreateCupKart(builder, row.kart, row.member, row.seat, name, id, row.team,
                                                row.points, row.gained));
        }
        std::vector<wire::CupTeam> teams;
        teams.reserve(cup->teams.size());
        for (const CupTeam& row : cup->teams) {
            teams.emplace_back(row.team, row.points, row.gained);
        }
        const auto kart_list = builder.CreateVector(karts);
        return wire::CreateCupTable(builder, cup->races_run, cup->races, kart_list,
                                    builder.CreateVectorOfStructs(teams));
    }

    Root operator()(const message::Unknown&) const { return wire::CreateMessage(builder); }
    Root operator()(const message::Join& join) const {
        const auto name = builder.CreateString(join.name);
        const auto room = builder.CreateString(join.room);
        const auto secret = add_bytes(builder, join.seat_secret);
        const auto data = add_bytes(builder, join.data);
        flatbuffers::Offset<flatbuffers::String> options;
        if (join.opens_room) {
            options = builder.CreateString(join.room_options);
        }
        return root(
            wire::CreateJoin(builder, name, join.seats, room, secret, data, join.opens_room, options));
    }
    Root operator()(const message::Welcome& welcome) const {
        const auto room = builder.CreateString(welcome.room);
        const auto secret = add_bytes(builder, welcome.seat_secret);
        const auto game = builder.CreateString(welcome.game);
        const auto rules_id = builder.CreateString(welcome.rules_id);
        return root(wire::CreateWelcome(builder, room, welcome.member, secret, welcome.strict,
                                        welcome.spectator_delay_ticks, add_bytes(builder, welcome.data),
                                        welcome.is_private, game, rules_id, welcome.rules_version));
    }
    Root operator()(const message::Lobby& lobby) const {
        std::vector<flatbuffers::Offset<wire::LobbyMember>> tables;
        for (const message::LobbyMember& member : lobby.members) {
            const auto name = builder.CreateString(member.name);
            const auto vehicles = add_bytes(builder, member.vehicles);
            const auto data = add_bytes(builder, member.data);
            tables.push_back(wire::CreateLobbyMember(builder, member.id, name, vehicles, member.ready,
                                                     member.connected, data, add_bytes(builder, member.teams),
                                                     vote_of(member.vote)));
        }
        std::vector<flatbuffers::Offset<wire::LobbyTrack>> ballot;
        ballot.reserve(lobby.tracks.size());
        for (const message::LobbyTrack& track : lobby.tracks) {
            ballot.push_back(
                wire::CreateLobbyTrack(builder, builder.CreateString(track.name), track.is_open));
        }
        const auto tracks = builder.CreateVector(ballot);
        const auto game = builder.CreateString(lobby.game);
        const auto cup = add_cup(lobby.cup);
        const auto members = builder.CreateVector(tables);
        const auto track_name = builder.CreateString(lobby.track_name);
        const auto vehicles = builder.CreateVectorOfStrings(lobby.vehicles);
        constexpr std::uint32_t wait_max = std::numeric_limits<std::int32_t>::max();
        const auto wait =
            lobby.starts_in_ms ? static_cast<std::int32_t>(std::min(*lobby.starts_in_ms, wait_max)) : -1;
        return root(wire::CreateLobby(builder, lobby.race, track_name, lobby.laps, vehicles, lobby.seats,
                                      members, wait, add_bytes(builder, lobby.track_hash), tracks,
                                      lobby.has_vote, lobby.teams, lobby.host, game, cup));
    }
    Root operator()(const message::Choose& choose) const {
        const auto vehicles = add_bytes(builder, choose.vehicles);
        return root(wire::CreateChoose(builder, choose.race, vehicles, choose.ready,
                                       add_bytes(builder, choose.teams), vote_of(choose.vote)));
    }
    Root operator()(const message::Offer& offer) const {
        const auto setup = add_bytes(builder, offer.setup);
        const auto cup = add_cup(offer.cup);
        return root(wire::CreateOffer(builder, offer.race, setup, add_bytes(builder, offer.karts),
                                      offer.seed_is_fixed, cup));
    }
    Root operator()(const message::TrackRequest&) const { return root(wire::CreateTrackRequest(builder)); }
    Root operator()(const message::TrackFile& track) const {
        return root(wire::CreateTrackFile(builder, add_bytes(builder, track.baked)));
    }
    Root operator()(const message::Loaded& loaded) const {
        return root(wire::CreateLoaded(builder, loaded.race));
    }
    Root operator()(const message::SnapshotRequest& request) const {
        return root(wire::CreateSnapshotRequest(builder, request.race));
    }
    Root operator()(const message::Snapshot& snapshot) const {
        const auto state = add_bytes(builder, snapshot.state);
        return root(
            wire::CreateSnapshot(builder, snapshot.race, state, add_bytes(builder, snapshot.last_row)));
    }
    Root operator()(const message::Outcome& outcome) const {
        const auto cup = add_cup(outcome.cup);
        return root(wire::CreateOutcome(builder, outcome.race, outcome.ticks, outcome.final_hash,
                                        builder.CreateString(outcome.stop_reason), outcome.another_race,
                                        outcome.was_ended, cup));
    }
    Root operator()(const message::Game& game) const {
        return root(wire::CreateGame(builder, add_bytes(builder, game.data)));
    }
    Root operator()(const message::StartRace& start) const {
        return root(wire::CreateStartRace(builder, start.race));
    }
    Root operator()(const message::EndRace& end) const {
        return root(wire::CreateEndRace(builder, end.race));
    }
    Root operator()(const message::Seating& seating) const {
        std::vector<flatbuffers::Offset<wire::Takeover>> tables;
        for (const auto& [tick, kart, player] : seating.takeovers) {
            const auto id = builder.CreateString(player.id);
            const auto name = builder.CreateString(player.name);
            tables.push_back(
                wire::CreateTakeover(builder, tick, kart, id, name, add_bytes(builder, player.data)));
        }
        return root(wire::CreateSeating(builder, seating.race, seating.host, builder.CreateVector(tables)));
    }
};

Bytes copied_field(const flatbuffers::Vector<std::uint8_t>* field) {
    const ByteView bytes = field_bytes(field);
    return {bytes.begin(), bytes.end()};
}

// The entries of a list may all point at one long string, so sizes are checked before anything is copied.

std::size_t field_size(const auto* field) {
    return field != nullptr ? field->size() : 0;
}

std::optional<std::uint8_t> read_vote(std::int8_t vote) {
    return vote >= 0 ? std::optional{static_cast<std::uint8_t>(vote)} : std::nullopt;
}

/// The message with the table, if there is one; nothing if that breaks a limit.
template <class Kind>
std::optional<Message> with_cup(Kind message, const wire::CupTable* table) {
    if (table == nullptr) {
        return message;
    }
    if (field_size(table->karts()) > karts_max || field_size(table->teams()) > karts_max) {
        return std::nullopt;
    }
    CupTable cup{.races_run = table->races_run(), .races = table->races()};
    for (flatbuffers::uoffset_t i = 0; i < field_size(table->karts()); ++i) {
        const wire::CupKart& row = *table->karts()->Get(i);
        if (field_size(row.name()) > name_bytes_max || field_size(row.player_id()) > name_bytes_max) {
            return std::nullopt;
        }
        cup.karts.push_back({row.kart(), row.member(), row.seat(), field_string(row.name()),
                             field_string(row.player_id()), row.team(), row.points(), row.gained()});
    }
    for (flatbuffers::uoffset_t i = 0; i < field_size(table->teams()); ++i) {
        const wire::CupTeam& row = *table->teams()->Get(i);
        cup.teams.push_back({row.team(), row.points(), row.gained()});
    }
    message.cup = std::move(cup);
    return message;
}

std::optional<Message> read_seating(const wire::Seating& table) {
    if (field_size(table.takeovers()) > karts_max) {
        return std::nullopt;
    }
    message::Seating seating{.race = table.race(), .host = table.host()};
    for (flatbuffers::uoffset_t i = 0; i < field_size(table.takeovers()); ++i) {
        const wire::Takeover& entry = *table.takeovers()->Get(i);
        if (std::max({field_size(entry.player_id()), field_size(entry.name()), field_size(entry.data())}) >
            name_bytes_max) {
            return std::nullopt;
        }
        seating.takeovers.push_back(
            {entry.tick(),
             entry.kart(),
             {field_string(entry.player_id()), field_string(entry.name()), copied_field(entry.data())}});
    }
    return seating;
}

std::optional<Message> read_lobby(const wire::Lobby& table) {
    message::Lobby lobby{.race = table.race(),
                         .laps = table.laps(),
                         .seats = table.seats(),
                         .has_vote = table.has_vote(),
                         .teams = table.teams(),
                         .host = table.host(),
                         .game = field_string(table.game())};
    if (field_size(table.vehicles()) > vehicles_max || field_size(table.members()) > karts_max ||
        field_size(table.tracks()) > cup_tracks_max ||
        field_size(table.track_hash()) != lobby.track_hash.size()) {
        return std::nullopt;
    }
    lobby.track_name = field_string(table.track_name());
    std::ranges::copy(field_bytes(table.track_hash()), lobby.track_hash.begin());
    if (table.starts_in_ms() >= 0) {
        lobby.starts_in_ms = static_cast<std::uint32_t>(table.starts_in_ms());
    }
    for (flatbuffers::uoffset_t i = 0; i < field_size(table.vehicles()); ++i) {
        if (field_size(table.vehicles()->Get(i)) > name_bytes_max) {
            return std::nullopt;
        }
        lobby.vehicles.push_back(field_string(table.vehicles()->Get(i)));
    }
    for (flatbuffers::uoffset_t i = 0; i < field_size(table.tracks()); ++i) {
        const wire::LobbyTrack& track = *table.tracks()->Get(i);
        if (field_size(track.name()) > name_bytes_max) {
            return std::nullopt;
        }
        lobby.tracks.push_back({field_string(track.name()), track.is_open()});
    }
    const auto is_allowed = [&](std::size_t vehicle) { return vehicle < lobby.vehicles.size(); };
    for (flatbuffers::uoffset_t i = 0; i < field_size(table.members()); ++i) {
        const wire::LobbyMember& member = *table.members()->Get(i);
        if (field_size(member.name()) > name_bytes_max || field_size(member.data()) > player_data_bytes_max ||
            field_size(member.vehicles()) > seats_max ||
            field_size(member.teams()) != (lobby.teams != 0 ? field_size(member.vehicles()) : 0) ||
            read_vote(member.vote()) >= lobby.tracks.size() ||
            !std::ranges::all_of(field_bytes(member.vehicles()), is_allowed)) {
            return std::nullopt;
        }
        lobby.members.push_back({member.id(), field_string(member.name()), copied_field(member.vehicles()),
                                 member.ready(), member.connected(), copied_field(member.data()),
                                 copied_field(member.teams()), read_vote(member.vote())});
    }
    return with_cup(std::move(lobby), table.cup());
}

std::optional<Message> read_message(const wire::Message& root) {
    if (const auto* const join = root.body_as_Join()) {
        return message::Join{field_string(join->name()),        join->seats(),
                             field_string(join->room()),        copied_field(join->seat_secret()),
                             copied_field(join->data()),        join->opens_room(),
                             field_string(join->room_options())};
    }
    if (const auto* const welcome = root.body_as_Welcome()) {
        return message::Welcome{field_string(welcome->room()),
                                welcome->member(),
                                copied_field(welcome->seat_secret()),
                                welcome->strict(),
                                welcome->spectator_delay_ticks(),
                                copied_field(welcome->data()),
                                welcome->is_private(),
                                field_string(welcome->game()),
                                field_string(welcome->rules_id()),
                                welcome->rules_version()};
    }
    if (const auto* const lobby = root.body_as_Lobby()) {
        return read_lobby(*lobby);
    }
    if (const auto* const choose = root.body_as_Choose()) {
        return message::Choose{choose->race(), copied_field(choose->vehicles()), choose->ready(),
                               copied_field(choose->teams()), read_vote(choose->vote())};
    }
    if (const auto* const offer = root.body_as_Offer()) {
        return with_cup(message::Offer{offer->race(), field_bytes(offer->setup()),
                                       field_bytes(offer->karts()), offer->seed_is_fixed()},
                        offer->cup());
    }
    if (root.body_as_TrackRequest() != nullptr) {
        return message::TrackRequest{};
    }
    if (const auto* const track = root.body_as_TrackFile()) {
        return message::TrackFile{field_bytes(track->baked())};
    }
    if (const auto* const loaded = root.body_as_Loaded()) {
        return message::Loaded{loaded->race()};
    }
    if (const auto* const request = root.body_as_SnapshotRequest()) {
        return message::SnapshotRequest{request->race()};
    }
    if (const auto* const snapshot = root.body_as_Snapshot()) {
        return message::Snapshot{snapshot->race(), field_bytes(snapshot->state()),
                                 field_bytes(snapshot->last_row())};
    }
    if (const auto* const outcome = root.body_as_Outcome()) {
        return with_cup(message::Outcome{outcome->race(), outcome->ticks(), outcome->final_hash(),
                                         field_string(outcome->stop_reason()), outcome->another_race(),
                                         outcome->was_ended()},
                        outcome->cup());
    }
    if (const auto* const game = root.body_as_Game()) {
        return message::Game{field_bytes(game->data())};
    }
    if (const auto* const start = root.body_as_StartRace()) {
        return message::StartRace{start->race()};
    }
    if (const auto* const end = root.body_as_EndRace()) {
        return message::EndRace{end->race()};
    }
    if (const auto* const seating = root.body_as_Seating()) {
        return read_seating(*seating);
    }
    return message::Unknown{};
}

}  // namespace

bool is_room_id(std::string_view text) {
    return !text.empty() && text.size() <= room_id_bytes_max && std::ranges::all_of(text, [](char c) {
        return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
               c == '-';
    });
}

Bytes encode(const Message& message) {
    flatbuffers::FlatBufferBuilder builder;
    return finish_table(builder, std::visit(MessageWriter{builder}, message));
}

std::optional<Message> decode_message(const Bytes& bytes) {
    const auto* const root = verified_table<wire::Message>(bytes);
    return root != nullptr ? read_message(*root) : std::nullopt;
}

}  // namespace kartstep
