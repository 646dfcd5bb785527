extends "suite.gd"
## Run from an exported pack, in which res:// is no folder.


func test_baked_files_and_replays_are_in_the_pack() -> void:
	expect_error(Kartstep.track_open("baked/own.kstrack"), "no such file")
	var race: KartstepRace = add(KartstepRace.new())
	race.track_name = "res://baked/own.kstrack"
	race.game = "res://baked/own.ksgame"
	race.vehicles = ["res://baked/own.ksvehicle", "kart/light", "res://baked/own.ksvehicle"]
	expect(race.start_offline(), "a race of baked files")
	expect_equal(race.session.get_kart(2).vehicle, "own")
	expect(not race.session.get_game().is_classic, "the baked game")
	var replay: KartstepReplay = add(KartstepReplay.new())
	replay.path = "res://corpus/physics-1/meadow-all-finish.ksr"
	expect(replay.open(), "a replay")
