# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepHit
extends RefCounted

## Of the mesh.
var triangle: int
## Metres from the ray's start.
var distance: float
var position: Vector3
## A unit vector, on the side from which the ray came.
var normal: Vector3


static func _from_fields(fields: Variant) -> KartstepHit:
	if fields == null:
		return null
	var made := new()
	made.triangle = fields[0]
	made.distance = fields[1]
	made.position = fields[2]
	made.normal = fields[3]
	return made
