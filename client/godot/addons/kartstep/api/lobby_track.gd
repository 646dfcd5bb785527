# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepLobbyTrack
extends RefCounted
## One of a cup's tracks, in the lobby.

## True if it may be the next. No track comes again until all have been raced.
var is_open: bool
var name: String
var votes: int


static func _from_fields(fields: Variant) -> KartstepLobbyTrack:
	if fields == null:
		return null
	var made := new()
	made.is_open = fields[0]
	made.name = fields[1]
	made.votes = fields[2]
	return made
