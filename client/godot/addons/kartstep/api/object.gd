# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepObject
extends RefCounted
## A box, a shot, a trap or anything else that the rules have on the track. It is smoothed as karts
## are, and shown at the same moment.

## The same for as long as it lasts. A box that comes back has its old one.
var id: int
var kind: int
## The kart that let it loose, or -1.
var owner: int
## The kart that it is after, or -1.
var target: int
## Of its centre.
var position: Vector3
var velocity: Vector3
## As in [code]KartstepPose[/code].
var heading: float


static func _from_fields(fields: Variant) -> KartstepObject:
	if fields == null:
		return null
	var made := new()
	made.id = fields[0]
	made.kind = fields[1]
	made.owner = fields[2]
	made.target = fields[3]
	made.position = fields[4]
	made.velocity = fields[5]
	made.heading = fields[6]
	return made
