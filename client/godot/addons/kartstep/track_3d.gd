class_name KartstepTrack3D
extends MeshInstance3D
## Draws what karts collide with: for a track without art, or to see that the art lies where it should.

const _SURFACE_COLOURS: Dictionary[Kartstep.Surface, Color] = {
	Kartstep.Surface.ROAD: Color("50535c"),
	Kartstep.Surface.GRASS: Color("4c853c"),
	Kartstep.Surface.SAND: Color("d6bc80"),
	Kartstep.Surface.ICE: Color("bfe3f0"),
}
const _WALL_COLOUR := Color("a39683")
const _ZIPPER_COLOUR := Color("ffa51f")
const _RESCUE_COLOUR := Color("2f6fb0")

@export var source: KartstepSessionNode:
	set(value):
		if is_instance_valid(source):
			source.updated.disconnect(_show)
		source = value
		if source != null:
			source.updated.connect(_show)
		_show()
## By the names of the track's materials. Others get a plain colour. A wall may face either way, so its material
## must not cull.
@export var materials: Dictionary[String, Material] = {}

var _shown: KartstepTrack


## A mesh of [param track] with flat normals and no texture coordinates.
static func build_mesh(track: KartstepTrack, own_materials: Dictionary[String, Material] = {}) -> ArrayMesh:
	var shape := track.get_mesh()
	var kinds: Array[KartstepMaterial] = []
	for index: int in track.get_info().material_count:
		kinds.append(track.get_material(index))
	# By Material or Color: a track may have more materials than a mesh may have surfaces.
	var surfaces: Dictionary[Variant, SurfaceTool] = {}
	for triangle: int in shape.materials.size():
		var kind := kinds[shape.materials[triangle]]
		var look: Variant = own_materials.get(kind.name)
		if look == null:
			look = _colour_of(kind, shape.walls[triangle] != 0)
		if look not in surfaces:
			surfaces[look] = _begin_surface(look)
		# Godot's front faces run clockwise.
		for corner: int in [0, 2, 1]:
			surfaces[look].add_vertex(shape.vertices[shape.indices[3 * triangle + corner]])
	var built := ArrayMesh.new()
	for surface: SurfaceTool in surfaces.values():
		surface.generate_normals()
		surface.commit(built)
	return built


static func _colour_of(kind: KartstepMaterial, is_wall: bool) -> Color:
	if is_wall:
		return _WALL_COLOUR
	if kind.zipper:
		return _ZIPPER_COLOUR
	return _RESCUE_COLOUR if kind.rescue else _SURFACE_COLOURS[kind.surface]


static func _begin_surface(look: Variant) -> SurfaceTool:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_smooth_group(-1)
	if look is Color:
		var plain := StandardMaterial3D.new()
		plain.albedo_color = look
		plain.cull_mode = BaseMaterial3D.CULL_DISABLED
		surface.set_material(plain)
	else:
		surface.set_material(look)
	return surface


func _show() -> void:
	var track := source.track if source != null else null
	if track != _shown:
		_shown = track
		mesh = build_mesh(track, materials) if track != null else null
