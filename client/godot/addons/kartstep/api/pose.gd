# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepPose
extends RefCounted
## Where a kart is.

## Of its sphere's centre.
var position: Vector3
## Of its body as drawn: with pitch, roll, and the swing of a drift or a spin.
var rotation: Quaternion
var velocity: Vector3
## Without that swing, for a camera: the kart faces (sin, 0, cos) of it. -pi to pi. A plane keeps its
## heading through a loop.
var heading: float
## Changes when a smoothed pose jumps on purpose, as at a respawn: cut the camera too.
var cuts: int


static func _from_fields(fields: Variant) -> KartstepPose:
	if fields == null:
		return null
	var made := new()
	made.position = fields[0]
	made.rotation = fields[1]
	made.velocity = fields[2]
	made.heading = fields[3]
	made.cuts = fields[4]
	return made
