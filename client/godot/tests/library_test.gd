extends "suite.gd"
## The typed calls, and the extension under them.


func source_at(path: String) -> KartstepReplaySource:
	var source := KartstepReplaySource.new()
	source.path = path
	return source


func open_race() -> KartstepSession:
	return Kartstep.session_open_offline(KartstepOfflineOptions.new())


func names_in(members: Array[Dictionary]) -> Array:
	return members.map(func(member: Dictionary) -> String: return member.name)


func script_of(c_name: String) -> Script:
	return load("res://addons/kartstep/api/%s.gd" % c_name)


## Each match of [param pattern] in kartstep.h, which is read here without the generator's help.
func find_in_header(pattern: String) -> Array[RegExMatch]:
	var comments := RegEx.create_from_string(r"(?s)/\*.*?\*/")
	var header := comments.sub(FileAccess.get_file_as_string("res://kartstep.h"), "", true)
	var found := RegEx.create_from_string(pattern).search_all(header)
	expect(not found.is_empty(), "a match of " + pattern)
	return found


func test_every_function_of_the_header_is_bound() -> void:
	for function: RegExMatch in find_in_header(r"kartstep_(\w+)(?<!_free)\((?:const )?(?:kartstep_(session|track)\* )?"):
		var name := function.get_string(1)
		var handle := function.get_string(2)
		var methods := names_in(script_of(handle if handle else "kartstep").get_script_method_list())
		expect(ClassDB.class_has_method("KartstepNative", name), "the extension has " + name)
		expect(name.trim_prefix(handle + "_") in methods, "a typed call for " + name)


func test_every_field_of_the_header_is_bound() -> void:
	var field := RegEx.create_from_string(r"(\w+)(?:\[\d+\])?;")
	for struct: RegExMatch in find_in_header(r"struct kartstep_(\w+) \{([^}]*)\}"):
		var properties := names_in(script_of(struct.get_string(1)).get_script_property_list())
		for member: RegExMatch in field.search_all(struct.get_string(2)):
			var name := member.get_string(1)
			# An array knows its own length.
			var is_length := "*" in struct.get_string(2) and (name.ends_with("_count") or name.ends_with("_size"))
			var is_bound := name in properties or name in ["size", "reserved"] or is_length
			expect(is_bound, "%s has %s" % [struct.get_string(1), name])


func test_the_corpus_verifies() -> void:
	var entry := RegEx.create_from_string(r"(?ms)^([\w-]+): .*?^  state (\w+)")
	var folders := DirAccess.get_directories_at("res://corpus")
	expect(folders.size() >= 2, "a corpus for each physics")
	for physics: String in folders:
		var folder := "res://corpus/" + physics
		var races := entry.search_all(FileAccess.get_file_as_string(folder + "/results.txt"))
		expect(races.size() >= 6, "the races of " + physics)
		for race: RegExMatch in races:
			var verification := Kartstep.verify_replay(source_at("%s/%s.ksr" % [folder, race.get_string(1)]), [])
			expect_equal(verification.verdict, Kartstep.Verdict.REPRODUCED)
			expect_equal(hex(verification.final_hash), race.get_string(2))


func test_a_saved_race_verifies_with_its_laps() -> void:
	var options := KartstepOfflineOptions.new()
	options.name = "Zoë [b]"
	options.karts = 1
	options.laps = 1
	var session := Kartstep.session_open_offline(options)
	session.set_bot(0, Kartstep.Skill.EXPERT)
	session.update(120.0)
	expect_equal(session.get_state().end, Kartstep.End.ALL_FINISHED)
	expect_equal(session.save_replay("user://café.ksr"), Kartstep.Status.OK)
	expect_equal(FileAccess.get_file_as_bytes("user://café.ksr"), session.encode_replay())
	expect_equal(Kartstep.verify_replay(source_at("user://café.ksr"), []).final_hash, session.get_state().hash)
	var kart := Kartstep.get_verified_kart(0)
	expect_equal(kart.name, options.name)
	expect_equal(kart.lap_times_us, PackedInt64Array([roundi(session.get_lap_time(0, 0) * 1e6)]))
	expect(is_nan(session.get_lap_time(0, 1)), "no second lap")
	expect_equal(Kartstep.get_verified_kart(1), null)


func test_bad_options_have_the_librarys_messages() -> void:
	expect_error(Kartstep.track_open("meadwo"), "meadow")
	expect_error(Kartstep.track_open("res://missing.kstrack"), "res://missing.kstrack")
	expect_error(Kartstep.session_open_replay(source_at("res://main.gd")), "replay")
	expect_error(Kartstep.session_open_offline(null), "options is null")
	expect_error(Kartstep.session_open_online(KartstepOnlineOptions.new()), "address")
	var options := KartstepOfflineOptions.new()
	options.laps = 100
	expect_error(Kartstep.session_open_offline(options), "laps")
	options.laps = -1
	expect_error(Kartstep.session_open_offline(options), "laps must not be negative")
	options.laps = (1 << 32) + 1
	expect_error(Kartstep.session_open_offline(options), "laps is out of range")
	options.laps = 1
	options.own_vehicles = [null]
	expect_error(Kartstep.session_open_offline(options), "null")
	expect_error(open_race().update(NAN), "seconds")
	expect_error(open_race().get_lobby(), "not online")


func test_wrong_handles_and_types_are_errors() -> void:
	var session := open_race()
	var freed: Variant = Node.new()
	(freed as Node).free()
	expect_error(KartstepSession.new().get_state(), "is not an open session")
	expect_error(KartstepNative.track_get_info(session), "is not an open track")
	expect_error(KartstepNative.track_open("meadow", session), "is open already")
	for wrong: Variant in [freed, RefCounted.new(), 7, "session"]:
		expect_error(KartstepNative.session_update(wrong, 0.1), "must be a KartstepHandle")
	expect_error(KartstepNative.session_update(session, "soon"), "seconds must be a number")
	expect_error(KartstepNative.session_update(session), "number of arguments")
	expect_error(KartstepNative.session_open_offline([1], KartstepSession.new()), "number of fields")
	expect_equal(session.update(1.0), Kartstep.Status.OK)
	expect_equal(session.get_state().tick, Kartstep.TICKS_PER_SECOND)


func test_no_arguments_crash_the_extension() -> void:
	var session := open_race()
	var values: Array = [null, true, 0, 1, -1, 1 << 40, 0.5, INF, "", Vector3.ONE, Vector3.INF, [], [null], {}]
	values += [PackedByteArray([1]), PackedStringArray(["x"]), self, session, session.get_track()]
	var random := RandomNumberGenerator.new()
	random.seed = 21
	var methods := ClassDB.class_get_method_list("KartstepNative", true)
	expect(methods.size() > 50, "a method for each function")
	var causes: Dictionary[String, bool] = {}
	for method: Dictionary in methods:
		for attempt: int in 200:
			var arguments: Array = ["KartstepNative", method.name, values[-1 - attempt % 2]]
			for index: int in attempt % 5:
				arguments.append(values[random.randi() % values.size()])
			ignoring_errors(ClassDB.class_call_static.bindv(arguments))
			causes[Kartstep.last_error()] = true
	expect(causes.size() > 30, "the calls reached the extension and the library")
	expect_equal(session.get_state().kart_count, 8)


func test_a_track_outlives_its_session() -> void:
	var session := open_race()
	var watcher: WeakRef = weakref(session)
	var track := session.get_track()
	session = null
	expect_equal(watcher.get_ref(), null)
	expect_equal(track.get_info().name, "meadow")


func test_a_session_serves_one_thread_at_a_time() -> void:
	var session := open_race()
	var done: Array[int] = [0, 0]
	var step := func(worker: int) -> void:
		while done[worker] < 60:
			if session.update(0.5) == Kartstep.Status.OK:
				done[worker] += 1
	var race := func() -> void:
		WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(step, 2, 2, true))
	ignoring_errors(race)
	var alone := open_race()
	alone.update(60.0)
	expect_equal(session.get_state().hash, alone.get_state().hash)
