# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepMaterial
extends RefCounted

var surface: Kartstep.Surface = Kartstep.Surface.ROAD
var name: String
## True if it boosts a kart.
var zipper: bool
## True if it puts a kart back on the road.
var rescue: bool
## Scales top speed, on top of what the surface does.
var speed_factor: float


static func _from_fields(fields: Variant) -> KartstepMaterial:
	if fields == null:
		return null
	var made := new()
	made.surface = fields[0]
	made.name = fields[1]
	made.zipper = fields[2]
	made.rescue = fields[3]
	made.speed_factor = fields[4]
	return made
