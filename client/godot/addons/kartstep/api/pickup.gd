# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepPickup
extends RefCounted

var item: Kartstep.Item = Kartstep.Item.NONE
## On the ground.
var position: Vector3


static func _from_fields(fields: Variant) -> KartstepPickup:
	if fields == null:
		return null
	var made := new()
	made.item = fields[0]
	made.position = fields[1]
	return made
