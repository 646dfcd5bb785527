class_name KartstepObjects3D
extends Node3D
## Keeps a child for each box, shot, trap or other object that the game has on the track.

## [param node] is new, and in its place.
signal object_added(node: Node3D, object: KartstepObject)
## [param node] is about to be freed.
signal object_removed(node: Node3D)

@export var source: KartstepSessionNode:
	set(value):
		if is_instance_valid(source):
			source.updated.disconnect(_show)
		source = value
		if source != null:
			source.updated.connect(_show)
		_show()
## By the names of the game's kinds. Each has a [Node3D] as its root, faces +Z, and has its centre at its origin.
## Other kinds get a plain shape.
@export var scenes: Dictionary[String, PackedScene] = {}

# By id and kind, since a rollback may give an id to an object of another kind.
var _nodes: Dictionary[Vector2i, Node3D] = {}
var _plain_meshes: Dictionary[int, Mesh] = {}
# Each race has a handle of its own to its track, so a change of it means new kinds.
var _track: KartstepTrack


func _init() -> void:
	# The library has smoothed the objects already.
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


## A shape of the look, colour and size that the game suggests for [param kind].
static func build_mesh(kind: KartstepKind) -> Mesh:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color.hex(kind.colour << 8 | 0xff)
	if kind.look in [Kartstep.Look.BUBBLE, Kartstep.Look.SHIELD]:
		paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		paint.albedo_color.a = 0.5
	var shape := _shape_of(kind.look, kind.radius)
	shape.material = paint
	return shape


static func _shape_of(look: Kartstep.Look, radius: float) -> PrimitiveMesh:
	match look:
		Kartstep.Look.BOX:
			return _box(Vector3.ONE * 1.4 * radius)
		Kartstep.Look.MISSILE, Kartstep.Look.BOLT:
			return _box(Vector3(0.7, 0.7, 2.0) * radius)
		Kartstep.Look.SLICK:
			return _cylinder(radius, radius, 0.1)
		Kartstep.Look.DISC, Kartstep.Look.MINE:
			return _cylinder(0.7 * radius, radius, 0.6 * radius)
		Kartstep.Look.BANANA, Kartstep.Look.BOOST:
			return _cylinder(0.0, 0.7 * radius, 2.0 * radius)
		Kartstep.Look.PILLAR:
			return _cylinder(radius, radius, 4.0 * radius)
		Kartstep.Look.RING, Kartstep.Look.MAGNET:
			var ring := TorusMesh.new()
			ring.inner_radius = 0.8 * radius
			ring.outer_radius = radius
			return ring
	var ball := SphereMesh.new()
	ball.radius = radius
	ball.height = 2.0 * radius
	ball.radial_segments = 16
	ball.rings = 8
	return ball


static func _box(size: Vector3) -> BoxMesh:
	var box := BoxMesh.new()
	box.size = size
	return box


static func _cylinder(top_radius: float, bottom_radius: float, height: float) -> CylinderMesh:
	var cylinder := CylinderMesh.new()
	cylinder.top_radius = top_radius
	cylinder.bottom_radius = bottom_radius
	cylinder.height = height
	cylinder.radial_segments = 16
	return cylinder


func _show() -> void:
	var gone := _nodes
	_nodes = {}
	var track := source.track if source != null else null
	if track != _track:
		_track = track
		_plain_meshes.clear()
		_remove(gone)
	var added: Dictionary[Node3D, KartstepObject] = {}
	for index: int in source.session.get_game().object_count if _track != null else 0:
		var object := source.session.get_object(index)
		var key := Vector2i(object.id, object.kind)
		if key in gone and is_instance_valid(gone[key]):
			_nodes[key] = gone[key]
		else:
			_nodes[key] = _make(object.kind)
			added[_nodes[key]] = object
		gone.erase(key)
		_nodes[key].position = object.position
		_nodes[key].rotation.y = object.heading
	_remove(gone)
	for node: Node3D in added:
		add_child(node)
		object_added.emit(node, added[node])


func _make(kind_index: int) -> Node3D:
	var kind := source.kinds[kind_index]
	if scenes.get(kind.name) != null:
		return scenes[kind.name].instantiate()
	if kind_index not in _plain_meshes:
		_plain_meshes[kind_index] = build_mesh(kind)
	var plain := MeshInstance3D.new()
	plain.mesh = _plain_meshes[kind_index]
	return plain


func _remove(nodes: Dictionary[Vector2i, Node3D]) -> void:
	for key: Vector2i in nodes:
		if is_instance_valid(nodes[key]):
			object_removed.emit(nodes[key])
			nodes[key].queue_free()
	nodes.clear()
