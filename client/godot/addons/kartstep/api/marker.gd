# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepMarker
extends RefCounted
## A named pose, which means something only to a game.

var position: Vector3
## Without its [code]@[/code]. Several may share one.
var name: String
var rotation: Quaternion
## As in [code]KartstepPose[/code].
var heading: float


static func _from_fields(fields: Variant) -> KartstepMarker:
	if fields == null:
		return null
	var made := new()
	made.position = fields[0]
	made.name = fields[1]
	made.rotation = fields[2]
	made.heading = fields[3]
	return made
