# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepMesh
extends RefCounted
## What karts collide with. Floors run anticlockwise seen from above. Walls face either way, and every
## triangle is solid from both sides. Triangles without area are left out.

## One for each vertex.
var vertices: PackedVector3Array
## Three for each triangle.
var indices: PackedInt32Array
## One for each triangle.
var materials: PackedInt32Array
## One for each triangle: 1 if it is too steep to drive on.
var walls: PackedByteArray
## The corners of a box round the vertices.
var low: Vector3
var high: Vector3


static func _from_fields(fields: Variant) -> KartstepMesh:
	if fields == null:
		return null
	var made := new()
	made.vertices = fields[0]
	made.indices = fields[1]
	made.materials = fields[2]
	made.walls = fields[3]
	made.low = fields[4]
	made.high = fields[5]
	return made
