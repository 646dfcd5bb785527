# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepOfflineOptions
extends RefCounted
## Seat 0 drives kart 0, from pole position, and so on; bots drive the rest.

## Bits of [enum Kartstep.OfflineFlag].
var flags: int
## Varies the race, and how bots drive.
@warning_ignore("shadowed_global_identifier")
var seed: int
## Default: "meadow".
var track: KartstepTrack
## For a race against a ghost: a session whose race gives the track, game, teams, seed, laps, limits,
## switches, cheats and allowed vehicles, in place of those here. Its karts' vehicles are then the
## default.
var rules_of: KartstepSession
## The player's: up to 32 bytes.
var name: String
## Names, dealt round the grid. Default: [code]own_vehicles[/code], or else "dkr/diddy", which is
## "kart/medium" in a build with KARTSTEP_OWN_CONTENT_ONLY.
var vehicles: PackedStringArray
## Skills, dealt round the karts without a seat. Default: expert.
var bots: Array[Kartstep.Skill]
## Default 8, or as many as a smaller grid holds.
var karts: int
## Default 1.
var seats: int
## Up to 99. Default 3. Only a circuit has more than one.
var laps: int
## Up to 7,200. Default: to suit the distance.
var time_limit_s: int
## What the others have once the winner is home. Default: the time limit.
var finish_window_s: int
## Any race option by its key, as "game=party" or "teams=2"; repeat a key for a list. These come after
## the fields above and [code]rules_of[/code], and name only what is built in or given here, never a
## file.
var options: PackedStringArray
## [code]vehicles[/code] may name these as well as the built-in ones.
var own_vehicles: Array[KartstepBaked]
## Default: "classic".
var own_game: KartstepBaked


static func _fields_of(value: KartstepOfflineOptions) -> Variant:
	if value == null:
		return null
	return [
		value.flags,
		value.seed,
		value.track,
		value.rules_of,
		value.name,
		value.vehicles,
		value.bots,
		value.karts,
		value.seats,
		value.laps,
		value.time_limit_s,
		value.finish_window_s,
		value.options,
		value.own_vehicles.map(KartstepBaked._fields_of),
		KartstepBaked._fields_of(value.own_game),
	]
