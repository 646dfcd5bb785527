# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepConnection
extends RefCounted
## Text that is not known yet is "".

## True if the room waits for inputs instead of keeping time.
var strict: bool
var room: String
var server_key: String
## Takes the seats back after a crash, so keep it private. "" for a spectator.
var ticket: String
## Once closed, for programs: "done" after leaving or the last race, "timed_out", "room_full" and so
## on.
var close_reason: String
## For the player.
var close_text: String
## Seconds by which the room keeps spectators behind.
var spectator_delay: float
## The game's own, for the whole room.
var data: PackedByteArray
## True if a client opened the room, and [code]room[/code] is its code.
var is_private: bool
## True while this session may start and end races.
var is_host: bool


static func _from_fields(fields: Variant) -> KartstepConnection:
	if fields == null:
		return null
	var made := new()
	made.strict = fields[0]
	made.room = fields[1]
	made.server_key = fields[2]
	made.ticket = fields[3]
	made.close_reason = fields[4]
	made.close_text = fields[5]
	made.spectator_delay = fields[6]
	made.data = fields[7]
	made.is_private = fields[8]
	made.is_host = fields[9]
	return made
