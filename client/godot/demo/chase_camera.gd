class_name ChaseCamera
extends Camera3D
## Follows a kart by its heading, so that drifts and spins do not swing the view.

const OFFSET := Vector3(0.0, 1.9, -4.8)  # Metres, for an unturned kart.
const TURN_RATE := 7.0  # Per second.

var target: KartstepKart3D:
	set(value):
		target = value
		target.teleported.connect(_cut)
		_cut()

var _heading := 0.0


func _process(delta: float) -> void:
	if target == null or target.pose == null:
		return
	_heading = lerp_angle(_heading, target.pose.heading, 1.0 - exp(-TURN_RATE * delta))
	var aim := target.pose.position + Vector3.UP * 0.7
	var eye := target.pose.position + OFFSET.rotated(Vector3.UP, _heading)
	var wall := target.source.track.cast_ray(aim, eye)
	if wall != null and wall.distance > 1.0:
		eye = wall.position.move_toward(aim, 0.3)
	look_at_from_position(eye, aim)


func _cut() -> void:
	_heading = target.pose.heading
