# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepCup
extends RefCounted

var races_run: int
## 0 for no end.
var races: int
## Both are 0 until a race has been scored.
var kart_count: int
var team_count: int


static func _from_fields(fields: Variant) -> KartstepCup:
	if fields == null:
		return null
	var made := new()
	made.races_run = fields[0]
	made.races = fields[1]
	made.kart_count = fields[2]
	made.team_count = fields[3]
	return made
