# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepKind
extends RefCounted
## A kind of object, of item, or of both. A race's kinds never change.

var look: Kartstep.Look = Kartstep.Look.BOX
var name: String
## 0xRRGGBB.
var colour: int
## To draw it at.
var radius: float
## From its centre, within which it meets a kart's centre.
var reach: float
var role: Kartstep.Role = Kartstep.Role.ITEM_BOX
var use: Kartstep.Use = Kartstep.Use.NONE
@warning_ignore("shadowed_global_identifier")
var range: float
## True if using it with [code]y[/code] under -0.5 sends it backwards.
var backwards: bool


static func _from_fields(fields: Variant) -> KartstepKind:
	if fields == null:
		return null
	var made := new()
	made.look = fields[0]
	made.name = fields[1]
	made.colour = fields[2]
	made.radius = fields[3]
	made.reach = fields[4]
	made.role = fields[5]
	made.use = fields[6]
	made.range = fields[7]
	made.backwards = fields[8]
	return made
