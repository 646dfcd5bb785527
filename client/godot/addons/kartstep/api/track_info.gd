# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepTrackInfo
extends RefCounted

var lap_length: float
var name: String
## 64 hexadecimal digits, equal for equal tracks.
@warning_ignore("shadowed_global_identifier")
var hash: String
var material_count: int
var path_count: int
var grid_slot_count: int
var pickup_count: int
var layout: Kartstep.Layout = Kartstep.Layout.CIRCUIT
var checkpoint_count: int
var marker_count: int
## The nodes of path 0 on the start and finish lines: both 0 on a circuit.
var start_node: int
var finish_node: int


static func _from_fields(fields: Variant) -> KartstepTrackInfo:
	if fields == null:
		return null
	var made := new()
	made.lap_length = fields[0]
	made.name = fields[1]
	made.hash = fields[2]
	made.material_count = fields[3]
	made.path_count = fields[4]
	made.grid_slot_count = fields[5]
	made.pickup_count = fields[6]
	made.layout = fields[7]
	made.checkpoint_count = fields[8]
	made.marker_count = fields[9]
	made.start_node = fields[10]
	made.finish_node = fields[11]
	return made
