class_name RoadLines
extends MeshInstance3D
## Paints kerbs and a finish line along a track's paths.

const LIFT := Vector3(0.0, 0.03, 0.0)
const KERB_WIDTH := 0.6  # Metres.
const FINISH_SQUARES := 14

var _track: KartstepTrack
var _surface: SurfaceTool


func _init() -> void:
	var paint := StandardMaterial3D.new()
	paint.vertex_color_use_as_albedo = true
	paint.vertex_color_is_srgb = true
	material_override = paint


func show_track(track: KartstepTrack) -> void:
	var lap := track.get_path(0)
	mesh = null
	if lap == null:
		return
	_track = track
	_surface = SurfaceTool.new()
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	_surface.set_normal(Vector3.UP)
	var count := lap.centres.size()
	for node: int in count if lap.closed else count - 1:
		var next := (node + 1) % count
		var colour := Color.WHITE if node % 2 == 0 else Color.CRIMSON
		var left: Array[Vector3] = [lap.left_edges[node], lap.left_edges[next]]
		var right: Array[Vector3] = [lap.right_edges[node], lap.right_edges[next]]
		_paint(colour, [left[0], left[1], _inward(left[1], right[1]), _inward(left[0], right[0])])
		_paint(colour, [right[1], right[0], _inward(right[0], left[0]), _inward(right[1], left[1])])
	var finish := track.get_info().finish_node
	_paint_finish(lap.left_edges[finish], lap.right_edges[finish])
	mesh = _surface.commit()


static func _inward(edge: Vector3, other_edge: Vector3) -> Vector3:
	return edge.move_toward(other_edge, KERB_WIDTH)


func _paint_finish(left: Vector3, right: Vector3) -> void:
	var across := (right - left) / FINISH_SQUARES
	var along := Vector3.UP.cross(across)
	for row: int in 2:
		for column: int in FINISH_SQUARES:
			var corner := left + across * column + along * row
			var colour := Color.WHITE if (row + column) % 2 == 0 else Color.BLACK
			_paint(colour, [corner, corner + along, corner + along + across, corner + across])


# A path's edges are level with its centre, so each corner is dropped on to the road. They run clockwise.
func _paint(colour: Color, corners: Array[Vector3]) -> void:
	for index: int in corners.size():
		var ground := _track.cast_ray(corners[index] + Vector3.UP * 3.0, corners[index] + Vector3.DOWN * 3.0)
		if ground == null:
			return
		corners[index] = ground.position + LIFT
	_surface.set_color(colour)
	for index: int in [0, 1, 2, 0, 2, 3]:
		_surface.add_vertex(corners[index])
