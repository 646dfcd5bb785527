extends KartstepKart3D
## A kart's model, with its colour, name, steering and effects.

const WHEEL_LOCK := 0.45  # Radians.

@onready var _body: MeshInstance3D = %Body
@onready var _front_wheels: Array[Node3D] = [%FrontLeft, %FrontRight]
@onready var _flame: Node3D = %Flame
@onready var _shield: Node3D = %Shield
@onready var _tag: Label3D = %Tag


func _ready() -> void:
	var paint: StandardMaterial3D = _body.material_override
	var team := get_kart().team
	paint.albedo_color = Color.from_hsv(fmod(0.382 * (team - 1 if team > 0 else index), 1.0), 0.8, 0.95)


func _process(_delta: float) -> void:
	var kart := get_kart()
	if kart == null:
		return
	_tag.text = kart.name
	_flame.visible = kart.boosting
	_shield.visible = kart.shielded
	for wheel: Node3D in _front_wheels:
		wheel.rotation.y = -kart.input_x * WHEEL_LOCK
