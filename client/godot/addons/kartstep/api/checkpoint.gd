# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepCheckpoint
extends RefCounted
## Where a split is taken: on the centre line of path 0, in racing order. A track that has none of its
## own has them at thirds of the lap.

## Metres into the lap.
var distance: float
var position: Vector3
## Of the road, as in [code]KartstepPose[/code].
var heading: float


static func _from_fields(fields: Variant) -> KartstepCheckpoint:
	if fields == null:
		return null
	var made := new()
	made.distance = fields[0]
	made.position = fields[1]
	made.heading = fields[2]
	return made
