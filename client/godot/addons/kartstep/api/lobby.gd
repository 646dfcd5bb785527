# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepLobby
extends RefCounted

## The number of the race that it gathers for.
var race: int
var track_name: String
## The names of those allowed.
var vehicles: PackedStringArray
var laps: int
## For players, taken or not.
var seats: int
var member_count: int
## Seconds until the race starts whoever is ready; negative if it waits.
var starts_in: float
var game: String
## Of a cup, or 0. [code]track_name[/code] and [code]laps[/code] are of the one that would be raced
## now.
var track_count: int
## True if players choose among them.
var has_vote: bool
## How many, or 0.
var teams: int


static func _from_fields(fields: Variant) -> KartstepLobby:
	if fields == null:
		return null
	var made := new()
	made.race = fields[0]
	made.track_name = fields[1]
	made.vehicles = fields[2]
	made.laps = fields[3]
	made.seats = fields[4]
	made.member_count = fields[5]
	made.starts_in = fields[6]
	made.game = fields[7]
	made.track_count = fields[8]
	made.has_vote = fields[9]
	made.teams = fields[10]
	return made
