# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepOnlineOptions
extends RefCounted

## Bits of [enum Kartstep.OnlineFlag].
var flags: int
## "HOST:PORT".
var address: String
## From the game's backend. It decides the key, room, seats, name and data.
var token: String
## Without this, a token or a ticket, whoever answers is believed.
var server_key: String
## From an earlier [code]KartstepConnection[/code], to take its seats back.
var ticket: String
## Default: a quick match.
var room: String
## Up to 32 bytes.
var name: String
## The game's own, which other players see: up to 128 bytes.
var data: PackedByteArray
## Dealt round the seats. Default: the room chooses.
var vehicles: PackedStringArray
## Saves a download if the room races on it, as built-in tracks do.
var track: KartstepTrack
## Default 1.
var seats: int
## For Kartstep.OnlineFlag.OPEN_ROOM, as "cup=meadow" or "laps=2"; repeat a key for a list. 320 bytes
## in all.
var room_options: PackedStringArray
## The team to wish for, from 1. Default: the room chooses.
var team: int


static func _fields_of(value: KartstepOnlineOptions) -> Variant:
	if value == null:
		return null
	return [
		value.flags,
		value.address,
		value.token,
		value.server_key,
		value.ticket,
		value.room,
		value.name,
		value.data,
		value.vehicles,
		value.track,
		value.seats,
		value.room_options,
		value.team,
	]
