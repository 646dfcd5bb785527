# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepMember
extends RefCounted
## A player in the lobby.

## The same for as long as the player is in the room.
var id: int
var name: String
var data: PackedByteArray
## For each of its seats, an index into the lobby's vehicles.
var vehicles: PackedByteArray
var seats: int
var ready: bool
var connected: bool
## It is this session.
var local: bool
var teams: PackedByteArray
## The index of the lobby's track that it has voted for, or -1.
var vote: int
var is_host: bool


static func _from_fields(fields: Variant) -> KartstepMember:
	if fields == null:
		return null
	var made := new()
	made.id = fields[0]
	made.name = fields[1]
	made.data = fields[2]
	made.vehicles = fields[3]
	made.seats = fields[4]
	made.ready = fields[5]
	made.connected = fields[6]
	made.local = fields[7]
	made.teams = fields[8]
	made.vote = fields[9]
	made.is_host = fields[10]
	return made
