# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepPath
extends RefCounted
## The road as a line of nodes, in racing order. Path 0 is the lap. On a circuit its last node leads to
## its first, and the finish line runs from the first's left edge to its right. On a sprint it is open,
## and has road before the start and beyond the finish. The others are branches, which start and end on
## nodes of the lap.

## One for each node.
var centres: PackedVector3Array
## One for each node, level with its centre.
var left_edges: PackedVector3Array
## Likewise.
var right_edges: PackedVector3Array
## One for each node: metres of the lap from the start line; negative before it.
var distances: PackedFloat32Array
## True if its last node leads to its first.
var closed: bool


static func _from_fields(fields: Variant) -> KartstepPath:
	if fields == null:
		return null
	var made := new()
	made.centres = fields[0]
	made.left_edges = fields[1]
	made.right_edges = fields[2]
	made.distances = fields[3]
	made.closed = fields[4]
	return made
