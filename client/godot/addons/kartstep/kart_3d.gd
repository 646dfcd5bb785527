class_name KartstepKart3D
extends Node3D
## Moves as one kart of a session does, and is hidden while there is no such kart.
##
## Give it a model that faces +Z and stands on its origin. It moves in its parent's space.

## The first news of something that happened to this kart.
signal kart_event(event: KartstepEvent)
## It was moved on purpose, as in a recovery: cut the camera, and break its trails.
signal teleported

@export var source: KartstepSessionNode:
	set(value):
		if is_instance_valid(source):
			source.updated.disconnect(_show)
			source.kart_event.disconnect(_pass_on)
		source = value
		if source != null:
			source.updated.connect(_show)
			source.kart_event.connect(_pass_on)
		_show()
## Among the race's karts. [method KartstepRace.get_kart_of_seat] gives a player's.
@export_range(0, 15) var index := 0:
	set(value):
		index = value
		_show()

## Null while it is hidden. Aim a camera by its heading, which does not swing in a drift.
var pose: KartstepPose


func _init() -> void:
	# The library has smoothed the pose already.
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


## Its name, speed, place, item and so on, or null while it is hidden.
func get_kart() -> KartstepKart:
	return source.session.get_kart(index) if _has_session() else null


func _has_session() -> bool:
	return is_instance_valid(source) and source.session != null


func _show() -> void:
	var before := pose
	pose = source.session.get_pose(index, Kartstep.PoseKind.SMOOTHED) if _has_session() else null
	visible = pose != null
	if pose == null:
		return
	quaternion = pose.rotation
	position = pose.position + pose.rotation * Vector3.DOWN * Kartstep.RIDE_HEIGHT
	if before != null and before.cuts != pose.cuts:
		teleported.emit()


func _pass_on(event: KartstepEvent) -> void:
	if event.kart == index:
		kart_event.emit(event)
