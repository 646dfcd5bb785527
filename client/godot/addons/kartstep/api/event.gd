# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepEvent
extends RefCounted

var kind: Kartstep.EventKind = Kartstep.EventKind.LAP
## Unique among a race's events of karts; 0 for a session's.
var id: int
var certainty: Kartstep.Certainty = Kartstep.Certainty.CONFIRMED
## -1 for a session's.
var kart: int
var tick: int
var value: int
var data: PackedByteArray
## True if it is the first news of something: start the sound or the spark. 0 for a cancellation, and
## for an event that was predicted before, even at a slightly different tick.
var fresh: bool
## A second kart, or -1: for HIT and BLOCKED, the one that did it.
var other: int
## For ITEM_USED, ITEM_READY, HIT, BLOCKED and BLAST, the index of a [code]KartstepKind[/code];
## otherwise -1.
var object_kind: int


static func _from_fields(fields: Variant) -> KartstepEvent:
	if fields == null:
		return null
	var made := new()
	made.kind = fields[0]
	made.id = fields[1]
	made.certainty = fields[2]
	made.kart = fields[3]
	made.tick = fields[4]
	made.value = fields[5]
	made.data = fields[6]
	made.fresh = fields[7]
	made.other = fields[8]
	made.object_kind = fields[9]
	return made
