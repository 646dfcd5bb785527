# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepState
extends RefCounted
## All but the phase is of the race last loaded, and zero until there is one.

var phase: Kartstep.Phase = Kartstep.Phase.CONNECTING
## Of the smoothed poses, from the start signal: negative in the countdown.
var time: float
## The time at which the countdown begins.
var start_time: float
## The time at which a replay ends; otherwise the time limit.
var end_time: float
## Of the confirmed state: equal on every machine at the same tick.
@warning_ignore("shadowed_global_identifier")
var hash: int
## Counts from 1. When it changes, get the track and the karts again.
var race: int
var kart_count: int
var laps: int
var end: Kartstep.End = Kartstep.End.NONE
## Ticks run, the countdown's included. Online, the last few are predicted.
var tick: int
## Those that can no longer change.
var confirmed_tick: int
## For each of the track's pickups, 1 if it is there: only ever in classic.
var pickups_present: PackedByteArray
## One for each slick: its centre, on the ground.
var oil: PackedVector3Array
## The track's.
var layout: Kartstep.Layout = Kartstep.Layout.CIRCUIT


static func _from_fields(fields: Variant) -> KartstepState:
	if fields == null:
		return null
	var made := new()
	made.phase = fields[0]
	made.time = fields[1]
	made.start_time = fields[2]
	made.end_time = fields[3]
	made.hash = fields[4]
	made.race = fields[5]
	made.kart_count = fields[6]
	made.laps = fields[7]
	made.end = fields[8]
	made.tick = fields[9]
	made.confirmed_tick = fields[10]
	made.pickups_present = fields[11]
	made.oil = fields[12]
	made.layout = fields[13]
	return made
