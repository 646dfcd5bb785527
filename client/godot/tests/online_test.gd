extends "suite.gd"
## The demo, through its own buttons, on the server whose address follows "--". It prints the final hash.


func test_the_demo_finishes_a_party_race() -> void:
	var demo := add((load("res://main.tscn") as PackedScene).instantiate())
	var race: KartstepRace = demo.get_node("%Race")
	(demo.get_node("%Address") as LineEdit).text = OS.get_cmdline_user_args()[0]
	(demo.get_node("%PlayerName") as LineEdit).text = "[b]Zoë[/b]"
	(demo.get_node("%Join") as Button).pressed.emit()
	race.session.impair(0.05, 0.005, 0.05)
	await race.lobby_changed
	expect((demo.get_node("%Members") as Label).is_visible_in_tree(), "the lobby is shown")
	expect((demo.get_node("%Members") as Label).text.begins_with("[b]Zoë[/b]"), "the name is as typed")
	(demo.get_node("%Ready") as Button).button_pressed = true
	await race.race_loaded
	race.session.set_bot(0, Kartstep.Skill.EXPERT)
	# The race must go on under a pause menu.
	paused = true
	await create_timer(5.0).timeout
	expect(race.state.tick > Kartstep.TICKS_PER_SECOND, "ticks run while the tree is paused")
	paused = false
	await race.race_ended
	expect_equal(race.session.get_game().name, "party")
	expect(race.session.get_kart(race.get_kart_of_seat()).finished, "the player finished")
	expect_equal(race.session.get_network().desyncs, 0)
	print("final hash ", hex(race.state.hash))
	var connection: KartstepConnection = await race.closed
	expect_equal(connection.close_reason, "done")
