# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepVerifiedKart
extends RefCounted

## True if there is no objection.
var rankable: bool
## Microseconds; 0 if it did not finish.
var time_us: int
## How much longer that really took on the server; -1 if the replay does not say.
var time_lost_us: int
## The exact bytes of the id. Escape them before you show them.
var player_id: PackedByteArray
var name: String
var vehicle: String
## Of the path that it drove: equal for a run and its copy.
var fingerprint: String
## Such as "other-karts". Expect more than the manual lists.
var objections: PackedStringArray
## True if it differs from the built-in vehicle of its name.
var vehicle_changed: bool
var lap_times_us: PackedInt64Array
## From the start signal to each checkpoint, lap after lap.
var splits_us: PackedInt64Array


static func _from_fields(fields: Variant) -> KartstepVerifiedKart:
	if fields == null:
		return null
	var made := new()
	made.rankable = fields[0]
	made.time_us = fields[1]
	made.time_lost_us = fields[2]
	made.player_id = fields[3]
	made.name = fields[4]
	made.vehicle = fields[5]
	made.fingerprint = fields[6]
	made.objections = fields[7]
	made.vehicle_changed = fields[8]
	made.lap_times_us = fields[9]
	made.splits_us = fields[10]
	return made
