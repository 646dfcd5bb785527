# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepGame
extends RefCounted
## The race's items and mode.

var is_classic: bool
var name: String
## Seconds from [code]KartstepState.time[/code] until the rules next decide something: a battle ends,
## or the last kart is put out. Negative if they have no clock.
var time_left: float
var kind_count: int
var object_count: int
## How many, or 0.
var teams: int
var ranks_by_score: bool
var friendly_fire: bool


static func _from_fields(fields: Variant) -> KartstepGame:
	if fields == null:
		return null
	var made := new()
	made.is_classic = fields[0]
	made.name = fields[1]
	made.time_left = fields[2]
	made.kind_count = fields[3]
	made.object_count = fields[4]
	made.teams = fields[5]
	made.ranks_by_score = fields[6]
	made.friendly_fire = fields[7]
	return made
