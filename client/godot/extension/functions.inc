// Made from kartstep.h by `./dev bindings`. Do not edit.

Variant fields_of(const kartstep_pose& c) {
    return Variant::of_fields({
        Variant::of_vector(c.position),
        Variant::of_quaternion(c.rotation),
        Variant::of_vector(c.velocity),
        Variant::of_float(c.heading),
        Variant::of_int(c.cuts),
    });
}

Variant fields_of(const kartstep_vehicle& c) {
    return Variant::of_fields({
        Variant::of_int(c.model),
        Variant::of_text(c.name),
    });
}

Variant fields_of(const kartstep_track_info& c) {
    return Variant::of_fields({
        Variant::of_float(c.lap_length),
        Variant::of_text(c.name),
        Variant::of_text(c.hash),
        Variant::of_int(c.material_count),
        Variant::of_int(c.path_count),
        Variant::of_int(c.grid_slot_count),
        Variant::of_int(c.pickup_count),
        Variant::of_int(c.layout),
        Variant::of_int(c.checkpoint_count),
        Variant::of_int(c.marker_count),
        Variant::of_int(c.start_node),
        Variant::of_int(c.finish_node),
    });
}

Variant fields_of(const kartstep_mesh& c) {
    return Variant::of_fields({
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, c.vertices, c.vertex_count,
            [&](std::size_t index) { return Variant::of_vector(c.vertices + 3 * index); }),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY, c.indices, std::size_t{3} * c.triangle_count,
            [&](std::size_t index) { return Variant::of_int(c.indices[index]); }),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY, c.materials, c.triangle_count,
            [&](std::size_t index) { return Variant::of_int(c.materials[index]); }),
        Variant::of_bytes(c.walls, c.triangle_count),
        Variant::of_vector(c.low),
        Variant::of_vector(c.high),
    });
}

Variant fields_of(const kartstep_material& c) {
    return Variant::of_fields({
        Variant::of_int(c.surface),
        Variant::of_text(c.name),
        Variant::of_bool(c.zipper != 0),
        Variant::of_bool(c.rescue != 0),
        Variant::of_float(c.speed_factor),
    });
}

Variant fields_of(const kartstep_path& c) {
    return Variant::of_fields({
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, c.centres, c.node_count,
            [&](std::size_t index) { return Variant::of_vector(c.centres + 3 * index); }),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, c.left_edges, c.node_count,
            [&](std::size_t index) { return Variant::of_vector(c.left_edges + 3 * index); }),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, c.right_edges, c.node_count,
            [&](std::size_t index) { return Variant::of_vector(c.right_edges + 3 * index); }),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY, c.distances, c.node_count,
            [&](std::size_t index) { return Variant::of_float(c.distances[index]); }),
        Variant::of_bool(c.closed != 0),
    });
}

Variant fields_of(const kartstep_checkpoint& c) {
    return Variant::of_fields({
        Variant::of_float(c.distance),
        Variant::of_vector(c.position),
        Variant::of_float(c.heading),
    });
}

Variant fields_of(const kartstep_marker& c) {
    return Variant::of_fields({
        Variant::of_vector(c.position),
        Variant::of_text(c.name),
        Variant::of_quaternion(c.rotation),
        Variant::of_float(c.heading),
    });
}

Variant fields_of(const kartstep_pickup& c) {
    return Variant::of_fields({
        Variant::of_int(c.item),
        Variant::of_vector(c.position),
    });
}

Variant fields_of(const kartstep_hit& c) {
    return Variant::of_fields({
        Variant::of_int(c.triangle),
        Variant::of_float(c.distance),
        Variant::of_vector(c.position),
        Variant::of_vector(c.normal),
    });
}

const kartstep_online_options* read_online_options(Call& call, const Variant& value, const char* name) {
    if (value.type() == GDEXTENSION_VARIANT_TYPE_NIL) {
        return nullptr;
    }
    const std::vector<Variant> fields = Call::fields(value, name, 13);
    auto& c = call.keep(kartstep_online_options{});
    c.size = sizeof c;
    c.flags = Call::number<std::uint32_t>(fields[0], "flags");
    c.address = call.text(fields[1], "address");
    c.token = call.text(fields[2], "token");
    c.server_key = call.text(fields[3], "server_key");
    c.ticket = call.text(fields[4], "ticket");
    c.room = call.text(fields[5], "room");
    c.name = call.text(fields[6], "name");
    c.data = call.bytes(fields[7], "data", c.data_size);
    c.vehicles = call.list(fields[8], "vehicles", c.vehicle_count,
        [&](const Variant& item) { return call.text(item, "each of vehicles"); });
    c.track = call.track(fields[9], "track");
    c.seats = Call::number<std::uint32_t>(fields[10], "seats");
    c.room_options = call.list(fields[11], "room_options", c.room_option_count,
        [&](const Variant& item) { return call.text(item, "each of room_options"); });
    c.team = Call::number<std::uint32_t>(fields[12], "team");
    return &c;
}

const kartstep_baked* read_baked(Call& call, const Variant& value, const char* name) {
    if (value.type() == GDEXTENSION_VARIANT_TYPE_NIL) {
        return nullptr;
    }
    const std::vector<Variant> fields = Call::fields(value, name, 3);
    auto& c = call.keep(kartstep_baked{});
    c.size = sizeof c;
    c.bytes = call.bytes(fields[0], "bytes", c.byte_count);
    c.path = call.text(fields[1], "path");
    c.name = call.text(fields[2], "name");
    return &c;
}

const kartstep_offline_options* read_offline_options(Call& call, const Variant& value, const char* name) {
    if (value.type() == GDEXTENSION_VARIANT_TYPE_NIL) {
        return nullptr;
    }
    const std::vector<Variant> fields = Call::fields(value, name, 15);
    auto& c = call.keep(kartstep_offline_options{});
    c.size = sizeof c;
    c.flags = Call::number<std::uint32_t>(fields[0], "flags");
    c.seed = Call::number<std::uint64_t>(fields[1], "seed");
    c.track = call.track(fields[2], "track");
    c.rules_of = call.session(fields[3], "rules_of");
    c.name = call.text(fields[4], "name");
    c.vehicles = call.list(fields[5], "vehicles", c.vehicle_count,
        [&](const Variant& item) { return call.text(item, "each of vehicles"); });
    c.bots = call.list(fields[6], "bots", c.bot_count,
        [&](const Variant& item) { return Call::number<std::int32_t>(item, "each of bots"); });
    c.karts = Call::number<std::uint32_t>(fields[7], "karts");
    c.seats = Call::number<std::uint32_t>(fields[8], "seats");
    c.laps = Call::number<std::uint32_t>(fields[9], "laps");
    c.time_limit_s = Call::number<std::uint32_t>(fields[10], "time_limit_s");
    c.finish_window_s = Call::number<std::uint32_t>(fields[11], "finish_window_s");
    c.options = call.list(fields[12], "options", c.option_count,
        [&](const Variant& item) { return call.text(item, "each of options"); });
    c.own_vehicles = call.list(fields[13], "own_vehicles", c.own_vehicle_count,
        [&](const Variant& item) { return read_baked(call, item, "each of own_vehicles"); });
    c.own_game = read_baked(call, fields[14], "own_game");
    return &c;
}

const kartstep_expectations* read_expectations(Call& call, const Variant& value, const char* name) {
    if (value.type() == GDEXTENSION_VARIANT_TYPE_NIL) {
        return nullptr;
    }
    const std::vector<Variant> fields = Call::fields(value, name, 4);
    auto& c = call.keep(kartstep_expectations{});
    c.size = sizeof c;
    c.karts = Call::number<std::uint32_t>(fields[0], "karts");
    c.trusted_keys = call.list(fields[1], "trusted_keys", c.key_count,
        [&](const Variant& item) { return call.text(item, "each of trusted_keys"); });
    c.rules_hashes = call.list(fields[2], "rules_hashes", c.rules_count,
        [&](const Variant& item) { return call.text(item, "each of rules_hashes"); });
    c.budget = Call::number<std::uint32_t>(fields[3], "budget");
    return &c;
}

const kartstep_replay_source* read_replay_source(Call& call, const Variant& value, const char* name) {
    if (value.type() == GDEXTENSION_VARIANT_TYPE_NIL) {
        return nullptr;
    }
    const std::vector<Variant> fields = Call::fields(value, name, 4);
    auto& c = call.keep(kartstep_replay_source{});
    c.size = sizeof c;
    c.bytes = call.bytes(fields[0], "bytes", c.byte_count);
    c.path = call.text(fields[1], "path");
    c.track = call.track(fields[2], "track");
    c.expected = read_expectations(call, fields[3], "expected");
    return &c;
}

Variant fields_of(const kartstep_state& c) {
    return Variant::of_fields({
        Variant::of_int(c.phase),
        Variant::of_float(c.time),
        Variant::of_float(c.start_time),
        Variant::of_float(c.end_time),
        Variant::of_int(c.hash),
        Variant::of_int(c.race),
        Variant::of_int(c.kart_count),
        Variant::of_int(c.laps),
        Variant::of_int(c.end),
        Variant::of_int(c.tick),
        Variant::of_int(c.confirmed_tick),
        Variant::of_bytes(c.pickups_present, c.pickup_count),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, c.oil, c.oil_count,
            [&](std::size_t index) { return Variant::of_vector(c.oil + 3 * index); }),
        Variant::of_int(c.layout),
    });
}

Variant fields_of(const kartstep_kart& c) {
    return Variant::of_fields({
        Variant::of_int(c.index),
        Variant::of_text(c.name),
        Variant::of_text(c.player_id),
        Variant::of_text(c.vehicle),
        Variant::of_bytes(c.data, c.data_size),
        Variant::of_int(c.model),
        Variant::of_int(c.seat),
        Variant::of_float(c.speed),
        Variant::of_float(c.heat),
        Variant::of_int(c.drift),
        Variant::of_bool(c.boosting != 0),
        Variant::of_bool(c.spinning != 0),
        Variant::of_bool(c.recovering != 0),
        Variant::of_int(c.material),
        Variant::of_int(c.item),
        Variant::of_int(c.bananas),
        Variant::of_float(c.input_x),
        Variant::of_float(c.input_y),
        Variant::of_int(c.buttons),
        Variant::of_float(c.distance),
        Variant::of_int(c.place),
        Variant::of_int(c.laps_done),
        Variant::of_bool(c.finished != 0),
        Variant::of_int(c.respawns),
        Variant::of_float(c.lap_start),
        Variant::of_float(c.last_lap),
        Variant::of_float(c.best_lap),
        Variant::of_int(c.split_count),
        Variant::of_bool(c.off_course != 0),
        Variant::of_float(c.recovery_in),
        Variant::of_bool(c.wrong_way != 0),
        Variant::of_bool(c.drafting != 0),
        Variant::of_bool(c.shielded != 0),
        Variant::of_bool(c.stunned != 0),
        Variant::of_bool(c.slowed != 0),
        Variant::of_int(c.drift_charge),
        Variant::of_int(c.held),
        Variant::of_int(c.held_count),
        Variant::of_bool(c.roulette != 0),
        Variant::of_int(c.aura),
        Variant::of_int(c.lives),
        Variant::of_int(c.team),
        Variant::of_int(c.score),
        Variant::of_bool(c.eliminated != 0),
        Variant::of_int(c.items_used),
        Variant::of_int(c.hits_taken),
    });
}

Variant fields_of(const kartstep_game& c) {
    return Variant::of_fields({
        Variant::of_bool(c.is_classic != 0),
        Variant::of_text(c.name),
        Variant::of_float(c.time_left),
        Variant::of_int(c.kind_count),
        Variant::of_int(c.object_count),
        Variant::of_int(c.teams),
        Variant::of_bool(c.ranks_by_score != 0),
        Variant::of_bool(c.friendly_fire != 0),
    });
}

Variant fields_of(const kartstep_kind& c) {
    return Variant::of_fields({
        Variant::of_int(c.look),
        Variant::of_text(c.name),
        Variant::of_int(c.colour),
        Variant::of_float(c.radius),
        Variant::of_float(c.reach),
        Variant::of_int(c.role),
        Variant::of_int(c.use),
        Variant::of_float(c.range),
        Variant::of_bool(c.backwards != 0),
    });
}

Variant fields_of(const kartstep_object& c) {
    return Variant::of_fields({
        Variant::of_int(c.id),
        Variant::of_int(c.kind),
        Variant::of_int(c.owner),
        Variant::of_int(c.target),
        Variant::of_vector(c.position),
        Variant::of_vector(c.velocity),
        Variant::of_float(c.heading),
    });
}

Variant fields_of(const kartstep_event& c) {
    return Variant::of_fields({
        Variant::of_int(c.kind),
        Variant::of_int(c.id),
        Variant::of_int(c.certainty),
        Variant::of_int(c.kart),
        Variant::of_int(c.tick),
        Variant::of_int(c.value),
        Variant::of_bytes(c.data, c.data_size),
        Variant::of_bool(c.fresh != 0),
        Variant::of_int(c.other),
        Variant::of_int(c.object_kind),
    });
}

Variant fields_of(const kartstep_connection& c) {
    return Variant::of_fields({
        Variant::of_bool(c.strict != 0),
        Variant::of_text(c.room),
        Variant::of_text(c.server_key),
        Variant::of_text(c.ticket),
        Variant::of_text(c.close_reason),
        Variant::of_text(c.close_text),
        Variant::of_float(c.spectator_delay),
        Variant::of_bytes(c.data, c.data_size),
        Variant::of_bool(c.is_private != 0),
        Variant::of_bool(c.is_host != 0),
    });
}

Variant fields_of(const kartstep_lobby& c) {
    return Variant::of_fields({
        Variant::of_int(c.race),
        Variant::of_text(c.track_name),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY, c.vehicles, c.vehicle_count,
            [&](std::size_t index) { return Variant::of_text(c.vehicles[index]); }),
        Variant::of_int(c.laps),
        Variant::of_int(c.seats),
        Variant::of_int(c.member_count),
        Variant::of_float(c.starts_in),
        Variant::of_text(c.game),
        Variant::of_int(c.track_count),
        Variant::of_bool(c.has_vote != 0),
        Variant::of_int(c.teams),
    });
}

Variant fields_of(const kartstep_member& c) {
    return Variant::of_fields({
        Variant::of_int(c.id),
        Variant::of_text(c.name),
        Variant::of_bytes(c.data, c.data_size),
        Variant::of_bytes(c.vehicles, c.seats),
        Variant::of_int(c.seats),
        Variant::of_bool(c.ready != 0),
        Variant::of_bool(c.connected != 0),
        Variant::of_bool(c.local != 0),
        Variant::of_bytes(c.teams, c.seats),
        Variant::of_int(c.vote),
        Variant::of_bool(c.is_host != 0),
    });
}

Variant fields_of(const kartstep_lobby_track& c) {
    return Variant::of_fields({
        Variant::of_bool(c.is_open != 0),
        Variant::of_text(c.name),
        Variant::of_int(c.votes),
    });
}

Variant fields_of(const kartstep_cup& c) {
    return Variant::of_fields({
        Variant::of_int(c.races_run),
        Variant::of_int(c.races),
        Variant::of_int(c.kart_count),
        Variant::of_int(c.team_count),
    });
}

Variant fields_of(const kartstep_cup_standing& c) {
    return Variant::of_fields({
        Variant::of_int(c.kart),
        Variant::of_text(c.name),
        Variant::of_text(c.player_id),
        Variant::of_int(c.member),
        Variant::of_int(c.team),
        Variant::of_int(c.points),
        Variant::of_int(c.points_gained),
        Variant::of_bool(c.local != 0),
    });
}

Variant fields_of(const kartstep_network& c) {
    return Variant::of_fields({
        Variant::of_float(c.round_trip),
        Variant::of_float(c.round_trip_deviation),
        Variant::of_float(c.loss_down),
        Variant::of_float(c.loss_up),
        Variant::of_float(c.input_margin),
        Variant::of_float(c.input_margin_target),
        Variant::of_int(c.stride),
        Variant::of_int(c.rollback_depth),
        Variant::of_int(c.deepest_rollback),
        Variant::of_int(c.desyncs),
        Variant::of_int(c.snapshots),
        Variant::of_int(c.rollbacks),
        Variant::of_int(c.inputs_due),
        Variant::of_int(c.inputs_late),
        Variant::of_int(c.datagrams_rejected),
    });
}

Variant fields_of(const kartstep_verification& c) {
    return Variant::of_fields({
        Variant::of_int(c.verdict),
        Variant::of_int(c.final_hash),
        Variant::of_text(c.reason),
        Variant::of_text(c.rules_hash),
        Variant::of_text(c.signer),
        Variant::of_int(c.kart_count),
    });
}

Variant fields_of(const kartstep_verified_kart& c) {
    return Variant::of_fields({
        Variant::of_bool(c.rankable != 0),
        Variant::of_int(c.time_us),
        Variant::of_int(c.time_lost_us),
        Variant::of_bytes(c.player_id, c.player_id_size),
        Variant::of_text(c.name),
        Variant::of_text(c.vehicle),
        Variant::of_text(c.fingerprint),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY, c.objections, c.objection_count,
            [&](std::size_t index) { return Variant::of_text(c.objections[index]); }),
        Variant::of_bool(c.vehicle_changed != 0),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY, c.lap_times_us, c.lap_count,
            [&](std::size_t index) { return Variant::of_int(c.lap_times_us[index]); }),
        Variant::of_list(GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY, c.splits_us, c.split_count,
            [&](std::size_t index) { return Variant::of_int(c.splits_us[index]); }),
    });
}

const Function functions[] = {
    {"api_version", 0, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        return Variant::of_int(kartstep_api_version());
    }},
    {"version", 0, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        return Variant::of_text(kartstep_version());
    }},
    {"last_error", 0, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        return Variant::of_text(last_error.data());
    }},
    {"builtin_vehicle", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto index = Call::number<std::uint32_t>(*given[0], "index");
        kartstep_vehicle vehicle{};
        vehicle.size = sizeof vehicle;
        return check(kartstep_builtin_vehicle(index, &vehicle)) ? fields_of(vehicle) : Variant{};
    }},
    {"builtin_track", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto index = Call::number<std::uint32_t>(*given[0], "index");
        const char* name{};
        return check(kartstep_builtin_track(index, &name)) ? Variant::of_text(name) : Variant{};
    }},
    {"builtin_game", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto index = Call::number<std::uint32_t>(*given[0], "index");
        const char* name{};
        return check(kartstep_builtin_game(index, &name)) ? Variant::of_text(name) : Variant{};
    }},
    {"track_open", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto name_or_path = call.text(*given[0], "name_or_path");
        kartstep_track* track{};
        Handle& handle = call.empty_handle(*given[1], "track");
        const bool is_found = check(kartstep_track_open(name_or_path, &track));
        handle.track = track;
        return Variant::of_int(is_found ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"track_load", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        std::uint32_t byte_count = 0;
        const auto bytes = call.bytes(*given[0], "bytes", byte_count);
        kartstep_track* track{};
        Handle& handle = call.empty_handle(*given[1], "track");
        const bool is_found = check(kartstep_track_load(bytes, byte_count, &track));
        handle.track = track;
        return Variant::of_int(is_found ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"track_get_info", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto track = call.track(*given[0], "track");
        kartstep_track_info info{};
        info.size = sizeof info;
        return check(kartstep_track_get_info(track, &info)) ? fields_of(info) : Variant{};
    }},
    {"track_get_mesh", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto track = call.track(*given[0], "track");
        kartstep_mesh mesh{};
        mesh.size = sizeof mesh;
        return check(kartstep_track_get_mesh(track, &mesh)) ? fields_of(mesh) : Variant{};
    }},
    {"track_get_material", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto track = call.track(*given[0], "track");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_material material{};
        material.size = sizeof material;
        return check(kartstep_track_get_material(track, index, &material)) ? fields_of(material) : Variant{};
    }},
    {"track_get_path", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto track = call.track(*given[0], "track");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_path path{};
        path.size = sizeof path;
        return check(kartstep_track_get_path(track, index, &path)) ? fields_of(path) : Variant{};
    }},
    {"track_get_checkpoint", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto track = call.track(*given[0], "track");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_checkpoint checkpoint{};
        checkpoint.size = sizeof checkpoint;
        return check(kartstep_track_get_checkpoint(track, index, &checkpoint)) ? fields_of(checkpoint) : Variant{};
    }},
    {"track_get_marker", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto track = call.track(*given[0], "track");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_marker marker{};
        marker.size = sizeof marker;
        return check(kartstep_track_get_marker(track, index, &marker)) ? fields_of(marker) : Variant{};
    }},
    {"track_get_grid_slot", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto track = call.track(*given[0], "track");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_pose pose{};
        pose.size = sizeof pose;
        return check(kartstep_track_get_grid_slot(track, index, &pose)) ? fields_of(pose) : Variant{};
    }},
    {"track_get_pickup", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto track = call.track(*given[0], "track");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_pickup pickup{};
        pickup.size = sizeof pickup;
        return check(kartstep_track_get_pickup(track, index, &pickup)) ? fields_of(pickup) : Variant{};
    }},
    {"track_cast_ray", 3, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto track = call.track(*given[0], "track");
        const auto from = call.vector(*given[1], "from");
        const auto to = call.vector(*given[2], "to");
        kartstep_hit hit{};
        hit.size = sizeof hit;
        return check(kartstep_track_cast_ray(track, from, to, &hit)) ? fields_of(hit) : Variant{};
    }},
    {"session_open_online", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto options = read_online_options(call, *given[0], "options");
        kartstep_session* session{};
        Handle& handle = call.empty_handle(*given[1], "session");
        const bool is_found = check(kartstep_session_open_online(options, &session));
        handle.session = session;
        return Variant::of_int(is_found ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_open_offline", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto options = read_offline_options(call, *given[0], "options");
        kartstep_session* session{};
        Handle& handle = call.empty_handle(*given[1], "session");
        const bool is_found = check(kartstep_session_open_offline(options, &session));
        handle.session = session;
        return Variant::of_int(is_found ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_open_replay", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto source = read_replay_source(call, *given[0], "source");
        kartstep_session* session{};
        Handle& handle = call.empty_handle(*given[1], "session");
        const bool is_found = check(kartstep_session_open_replay(source, &session));
        handle.session = session;
        return Variant::of_int(is_found ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_set_input", 5, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto seat = Call::number<std::uint32_t>(*given[1], "seat");
        const auto x = Call::number<float>(*given[2], "x");
        const auto y = Call::number<float>(*given[3], "y");
        const auto buttons = Call::number<std::uint32_t>(*given[4], "buttons");
        return Variant::of_int(check(kartstep_session_set_input(session, seat, x, y, buttons)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_set_bot", 3, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto seat = Call::number<std::uint32_t>(*given[1], "seat");
        const auto skill = Call::number<std::int32_t>(*given[2], "skill");
        return Variant::of_int(check(kartstep_session_set_bot(session, seat, skill)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_update", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto seconds = Call::number<double>(*given[1], "seconds");
        return Variant::of_int(check(kartstep_session_update(session, seconds)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_seek", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto time = Call::number<double>(*given[1], "time");
        return Variant::of_int(check(kartstep_session_seek(session, time)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_get_state", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        kartstep_state state{};
        state.size = sizeof state;
        return check(kartstep_session_get_state(session, &state)) ? fields_of(state) : Variant{};
    }},
    {"session_get_track", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        kartstep_track* track{};
        Handle& handle = call.empty_handle(*given[1], "track");
        const bool is_found = check(kartstep_session_get_track(session, &track));
        handle.track = track;
        return Variant::of_int(is_found ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_get_pose", 3, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto kart = Call::number<std::uint32_t>(*given[1], "kart");
        const auto which = Call::number<std::int32_t>(*given[2], "which");
        kartstep_pose pose{};
        pose.size = sizeof pose;
        return check(kartstep_session_get_pose(session, kart, which, &pose)) ? fields_of(pose) : Variant{};
    }},
    {"session_get_kart", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_kart kart{};
        kart.size = sizeof kart;
        return check(kartstep_session_get_kart(session, index, &kart)) ? fields_of(kart) : Variant{};
    }},
    {"session_get_standing", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_kart kart{};
        kart.size = sizeof kart;
        return check(kartstep_session_get_standing(session, index, &kart)) ? fields_of(kart) : Variant{};
    }},
    {"session_get_lap_time", 3, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto kart = Call::number<std::uint32_t>(*given[1], "kart");
        const auto index = Call::number<std::uint32_t>(*given[2], "index");
        double seconds{};
        return check(kartstep_session_get_lap_time(session, kart, index, &seconds)) ? Variant::of_float(seconds) : Variant{};
    }},
    {"session_get_split", 3, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto kart = Call::number<std::uint32_t>(*given[1], "kart");
        const auto index = Call::number<std::uint32_t>(*given[2], "index");
        double seconds{};
        return check(kartstep_session_get_split(session, kart, index, &seconds)) ? Variant::of_float(seconds) : Variant{};
    }},
    {"session_get_game", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        kartstep_game game{};
        game.size = sizeof game;
        return check(kartstep_session_get_game(session, &game)) ? fields_of(game) : Variant{};
    }},
    {"session_get_team_score", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto team = Call::number<std::uint32_t>(*given[1], "team");
        std::int64_t score{};
        return check(kartstep_session_get_team_score(session, team, &score)) ? Variant::of_int(score) : Variant{};
    }},
    {"session_get_kind", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_kind kind{};
        kind.size = sizeof kind;
        return check(kartstep_session_get_kind(session, index, &kind)) ? fields_of(kind) : Variant{};
    }},
    {"session_get_object", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_object object{};
        object.size = sizeof object;
        return check(kartstep_session_get_object(session, index, &object)) ? fields_of(object) : Variant{};
    }},
    {"session_poll_event", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        kartstep_event event{};
        event.size = sizeof event;
        return check(kartstep_session_poll_event(session, &event)) ? fields_of(event) : Variant{};
    }},
    {"session_get_connection", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        kartstep_connection connection{};
        connection.size = sizeof connection;
        return check(kartstep_session_get_connection(session, &connection)) ? fields_of(connection) : Variant{};
    }},
    {"session_get_lobby", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        kartstep_lobby lobby{};
        lobby.size = sizeof lobby;
        return check(kartstep_session_get_lobby(session, &lobby)) ? fields_of(lobby) : Variant{};
    }},
    {"session_get_member", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_member member{};
        member.size = sizeof member;
        return check(kartstep_session_get_member(session, index, &member)) ? fields_of(member) : Variant{};
    }},
    {"session_get_lobby_track", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_lobby_track track{};
        track.size = sizeof track;
        return check(kartstep_session_get_lobby_track(session, index, &track)) ? fields_of(track) : Variant{};
    }},
    {"session_choose_vehicles", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        std::uint32_t count = 0;
        const auto session = call.session(*given[0], "session");
        const auto names = call.list(*given[1], "names", count,
        [&](const Variant& item) { return call.text(item, "each of names"); });
        return Variant::of_int(check(kartstep_session_choose_vehicles(session, names, count)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_set_ready", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto ready = Call::flag(*given[1], "ready");
        return Variant::of_int(check(kartstep_session_set_ready(session, ready)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_choose_teams", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        std::uint32_t count = 0;
        const auto session = call.session(*given[0], "session");
        const auto teams = call.bytes(*given[1], "teams", count);
        return Variant::of_int(check(kartstep_session_choose_teams(session, teams, count)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_vote", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto track = Call::number<std::uint32_t>(*given[1], "track");
        return Variant::of_int(check(kartstep_session_vote(session, track)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_start_race", 1, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        return Variant::of_int(check(kartstep_session_start_race(session)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_end_race", 1, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        return Variant::of_int(check(kartstep_session_end_race(session)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_get_cup", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        kartstep_cup cup{};
        cup.size = sizeof cup;
        return check(kartstep_session_get_cup(session, &cup)) ? fields_of(cup) : Variant{};
    }},
    {"session_get_cup_kart", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_cup_standing standing{};
        standing.size = sizeof standing;
        return check(kartstep_session_get_cup_kart(session, index, &standing)) ? fields_of(standing) : Variant{};
    }},
    {"session_get_cup_team", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto index = Call::number<std::uint32_t>(*given[1], "index");
        kartstep_cup_standing standing{};
        standing.size = sizeof standing;
        return check(kartstep_session_get_cup_team(session, index, &standing)) ? fields_of(standing) : Variant{};
    }},
    {"session_send_message", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        std::uint32_t byte_count = 0;
        const auto session = call.session(*given[0], "session");
        const auto bytes = call.bytes(*given[1], "bytes", byte_count);
        return Variant::of_int(check(kartstep_session_send_message(session, bytes, byte_count)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_leave", 1, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        return Variant::of_int(check(kartstep_session_leave(session)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_get_network", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        kartstep_network network{};
        network.size = sizeof network;
        return check(kartstep_session_get_network(session, &network)) ? fields_of(network) : Variant{};
    }},
    {"session_impair", 4, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto delay = Call::number<float>(*given[1], "delay");
        const auto jitter = Call::number<float>(*given[2], "jitter");
        const auto loss = Call::number<float>(*given[3], "loss");
        return Variant::of_int(check(kartstep_session_impair(session, delay, jitter, loss)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_put_datagram", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        std::uint32_t byte_count = 0;
        const auto session = call.session(*given[0], "session");
        const auto bytes = call.bytes(*given[1], "bytes", byte_count);
        return Variant::of_int(check(kartstep_session_put_datagram(session, bytes, byte_count)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"session_take_datagram", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        std::uint32_t capacity = 0;
        std::uint32_t byte_count = 0;
        const auto session = call.session(*given[0], "session");
        capacity = KARTSTEP_DATAGRAM_BYTES_MAX;
        std::vector<std::uint8_t> buffer(capacity);
        return check(kartstep_session_take_datagram(session, buffer.data(), capacity, &byte_count)) ? Variant::of_bytes(buffer.data(), byte_count) : Variant{};
    }},
    {"session_encode_replay", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        std::uint32_t byte_count = 0;
        const auto session = call.session(*given[0], "session");
        const void* bytes{};
        return check(kartstep_session_encode_replay(session, &bytes, &byte_count)) ? Variant::of_bytes(bytes, byte_count) : Variant{};
    }},
    {"session_save_replay", 2, true,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto session = call.session(*given[0], "session");
        const auto path = call.text(*given[1], "path");
        return Variant::of_int(check(kartstep_session_save_replay(session, path)) ? KARTSTEP_OK : KARTSTEP_NONE);
    }},
    {"verify_replay", 2, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        std::uint32_t key_count = 0;
        const auto source = read_replay_source(call, *given[0], "source");
        const auto trusted_keys = call.list(*given[1], "trusted_keys", key_count,
        [&](const Variant& item) { return call.text(item, "each of trusted_keys"); });
        kartstep_verification verification{};
        verification.size = sizeof verification;
        return check(kartstep_verify_replay(source, trusted_keys, key_count, &verification)) ? fields_of(verification) : Variant{};
    }},
    {"get_verified_kart", 1, false,
     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {
        const auto index = Call::number<std::uint32_t>(*given[0], "index");
        kartstep_verified_kart kart{};
        kart.size = sizeof kart;
        return check(kartstep_get_verified_kart(index, &kart)) ? fields_of(kart) : Variant{};
    }},
};
