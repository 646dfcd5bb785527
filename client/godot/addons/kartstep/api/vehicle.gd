# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepVehicle
extends RefCounted

var model: Kartstep.Model = Kartstep.Model.DKR
## Such as "kart/medium".
var name: String


static func _from_fields(fields: Variant) -> KartstepVehicle:
	if fields == null:
		return null
	var made := new()
	made.model = fields[0]
	made.name = fields[1]
	return made
