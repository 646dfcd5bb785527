extends "suite.gd"
## The nodes, measured in Godot's own axes.

const FRAME := 1.0 / 60.0


func add_race() -> KartstepRace:
	var race: KartstepRace = add(KartstepRace.new())
	race.vehicles = ["kart/medium"]
	race.karts = 1
	return race


func add_kart(source: KartstepSessionNode) -> KartstepKart3D:
	var kart: KartstepKart3D = add(KartstepKart3D.new())
	kart.source = source
	return kart


func run(race: KartstepSessionNode, seconds: float) -> void:
	for frame: int in roundi(seconds / FRAME):
		race.advance(FRAME)


func test_a_kart_that_steers_right_goes_right() -> void:
	var race := add_race()
	var kart := add_kart(race)
	var camera: Camera3D = add(Camera3D.new())
	for steering: float in [1.0, -1.0]:
		race.start_offline()
		race.set_input(Vector2.ZERO, Kartstep.Buttons.ACCELERATE)
		run(race, 1.0 - race.state.start_time)
		var before := kart.global_transform
		var front := before.basis * Vector3.MODEL_FRONT
		expect(front.dot(kart.pose.velocity.normalized()) > 0.99, "the model faces the way that it drives")
		camera.look_at_from_position(before.origin - front * 5.0 + Vector3.UP, before.origin)
		race.set_input(Vector2(steering, 0.0), Kartstep.Buttons.ACCELERATE)
		run(race, 0.6)
		var right := before.basis * Vector3.MODEL_RIGHT * steering
		expect((kart.global_position - before.origin).dot(right) > 0.5, "it moves to that side")
		expect((kart.global_basis * Vector3.MODEL_FRONT).dot(right) > 0.2, "it turns to that side")
		var across := camera.unproject_position(kart.global_position).x - camera.unproject_position(before.origin).x
		expect(across * steering > 0.0, "it moves to that side of the screen")


func test_a_kart_sits_on_the_tracks_mesh() -> void:
	var race := add_race()
	var kart := add_kart(race)
	var track: KartstepTrack3D = add(KartstepTrack3D.new())
	track.source = race
	race.track_name = "flyover"
	race.start_offline()
	race.session.set_bot(0, Kartstep.Skill.NOVICE)
	# Godot's own ray, which meets only front faces.
	track.create_trimesh_collision()
	await physics_frame
	await physics_frame
	var heights: Array[float] = []
	for second: int in 40:
		run(race, 1.0)
		if kart.get_kart().material >= 0:
			var ray := PhysicsRayQueryParameters3D.create(kart.position + Vector3.UP, kart.position + Vector3.DOWN)
			var hit := track.get_world_3d().direct_space_state.intersect_ray(ray)
			var ground: Vector3 = hit.get("position", Vector3.INF)
			expect(ground.distance_to(kart.position) < 0.08, "%s is on the mesh, at %s" % [kart.position, ground])
			heights.append(ground.y)
	expect(heights.size() > 30 and heights.max() - heights.min() > 3.0, "it drove up the bridge")


func test_objects_and_events_follow_the_game() -> void:
	var race := add_race()
	var objects: KartstepObjects3D = add(KartstepObjects3D.new())
	objects.source = race
	var shown: Array[Node3D] = []
	objects.object_added.connect(func(node: Node3D, _object: KartstepObject) -> void: shown.append(node))
	objects.object_removed.connect(func(node: Node3D) -> void: shown.erase(node))
	var seen: Array[Kartstep.EventKind] = []
	add_kart(race).kart_event.connect(func(event: KartstepEvent) -> void: seen.append(event.kind))
	race.game = "party"
	race.karts = 4
	race.laps = 2
	race.spectate = true
	race.start_offline()
	while race.state.end == Kartstep.End.NONE:
		race.advance(0.25)
		expect_equal(shown.size(), race.session.get_game().object_count)
		var last := race.session.get_object(shown.size() - 1)
		expect(shown.any(func(node: Node3D) -> bool: return node.position == last.position), "a node in its place")
	expect(Kartstep.EventKind.ITEM_USED in seen, "an item was used")
	expect_equal(seen.count(Kartstep.EventKind.FINISH), 1)
	race.stop()
	expect_equal(shown.size(), 0)


func test_a_ghost_keeps_to_the_race() -> void:
	var race := add_race()
	var kart := add_kart(race)
	race.track_name = "dunes"
	race.start_offline()
	race.session.set_bot(0, Kartstep.Skill.EXPERT)
	run(race, 8.0)
	var place := kart.position
	run(race, 1.0)
	race.session.save_replay("user://ghost.ksr")
	var replay := KartstepReplay.new()
	replay.path = "user://ghost.ksr"
	replay.follows = race
	var ghost := add_kart(add(replay) as KartstepReplay)
	race.track_name = "meadow"
	race.rules_of = replay
	race.start_offline()
	run(race, 8.0)
	expect_equal(race.track.get_info().name, "dunes")
	expect(ghost.position.distance_to(place) < 0.01, "the ghost is where the kart was")
	expect(kart.position.distance_to(place) > 10.0, "the live kart stayed behind")


func test_a_failure_is_a_signal_and_keeps_the_old_race() -> void:
	var race := add_race()
	var messages: Array[String] = []
	race.failed.connect(func(message: String) -> void: messages.append(message))
	race.start_offline()
	race.game = "prty"
	expect_error(race.start_offline(), "party")
	expect_equal(messages, [Kartstep.last_error()])
	expect_equal(race.state.phase, Kartstep.Phase.RACING)


func test_a_handler_may_stop_the_race() -> void:
	var race := add_race()
	var kart := add_kart(race)
	race.race_loaded.connect(race.stop)
	race.start_offline()
	expect(race.session == null and not kart.visible, "nothing is left")


func test_a_pause_stops_an_offline_race() -> void:
	var race := add_race()
	race.start_offline()
	var start := race.state.time
	paused = true
	await create_timer(0.1).timeout
	expect_equal(race.state.time, start)
	paused = false
	await create_timer(0.1).timeout
	expect(race.state.time > start, "it goes on")


func test_the_demo_races_offline_and_replays_it() -> void:
	var demo := add((load("res://main.tscn") as PackedScene).instantiate())
	var race: KartstepRace = demo.get_node("%Race")
	var replay: KartstepReplay = demo.get_node("%Replay")
	race.laps = 1
	(demo.get_node("%Offline") as Button).pressed.emit()
	race.session.set_bot(0, Kartstep.Skill.EXPERT)
	while race.state.end == Kartstep.End.NONE:
		race.advance(1.0)
		await process_frame
	var final_hash := race.state.hash
	(demo.get_node("%Watch") as Button).pressed.emit()
	replay.seek(replay.state.end_time)
	await process_frame
	expect_equal(replay.state.hash, final_hash)


# scripts/godot takes it from docs/godot.md.
func test_the_manuals_first_race_drives() -> void:
	var scene := Node3D.new()
	scene.set_script(load("res://first_race.gd"))
	var race: KartstepRace = add(scene).get("race")
	Input.action_press("ui_up")
	await create_timer(0.1).timeout
	run(race, 2.0 - race.state.start_time)
	Input.action_release("ui_up")
	expect(race.session.get_kart(0).speed > 5.0, "the player's kart moves")
