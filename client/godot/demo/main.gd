extends Node3D
## Shows a race or a replay, and passes the keys to the race.

const KART_SCENE := preload("kart.tscn")
const REPLAY_PATH := "user://last.ksr"
const BUTTON_KEYS: Dictionary[Key, Kartstep.Buttons] = {
	KEY_UP: Kartstep.Buttons.ACCELERATE,
	KEY_DOWN: Kartstep.Buttons.BRAKE,
	KEY_SHIFT: Kartstep.Buttons.DRIFT,
	KEY_SPACE: Kartstep.Buttons.ITEM,
	KEY_R: Kartstep.Buttons.RECOVER,
}

var _is_flying := false

@onready var _race: KartstepRace = %Race
@onready var _replay: KartstepReplay = %Replay
@onready var _track: KartstepTrack3D = %Track
@onready var _objects: KartstepObjects3D = %Objects
@onready var _road_lines: RoadLines = %RoadLines
@onready var _camera: ChaseCamera = %Camera
@onready var _menu: Menu = %Menu
@onready var _hud: Hud = %Hud


func _ready() -> void:
	_race.race_loaded.connect(func() -> void: _show(_race, maxi(_race.get_kart_of_seat(), 0)))
	_replay.race_loaded.connect(_show.bind(_replay, 0))
	_open_menu()


func _process(_delta: float) -> void:
	_road_lines.visible = _track.mesh != null
	var buttons := 0
	for key: Key in BUTTON_KEYS:
		if Input.is_physical_key_pressed(key):
			buttons |= BUTTON_KEYS[key]
	# A car reverses, and throws backwards, with the stick pulled back. In a plane the stick is the elevator.
	var push := _axis(KEY_S, KEY_W) if _is_flying else -float(Input.is_physical_key_pressed(KEY_DOWN))
	_race.set_input(Vector2(_axis(KEY_LEFT, KEY_RIGHT), push), buttons)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_cancel"):
		_open_menu()


static func _axis(low: Key, high: Key) -> float:
	return float(Input.is_physical_key_pressed(high)) - float(Input.is_physical_key_pressed(low))


# Bots race behind the menu.
func _open_menu() -> void:
	var options := KartstepOfflineOptions.new()
	options.flags = Kartstep.OfflineFlag.SPECTATE
	options.laps = 99
	_race.start_offline(options)
	_menu.show()


func _show(source: KartstepSessionNode, followed: int) -> void:
	if source == _race:
		_replay.stop()
	else:
		_race.stop()
	_track.source = source
	_objects.source = source
	_road_lines.show_track(source.track)
	for old: Node in %Karts.get_children():
		old.free()
	for index: int in source.state.kart_count:
		var kart: KartstepKart3D = KART_SCENE.instantiate()
		kart.index = index
		kart.source = source
		%Karts.add_child(kart)
	_camera.target = %Karts.get_child(followed)
	_hud.target = _camera.target
	_is_flying = _camera.target.get_kart().model == Kartstep.Model.DKR_PLANE


func _watch_replay() -> void:
	_replay.path = REPLAY_PATH
	if _replay.open():
		_menu.hide()


func _on_race_ended(_reason: String) -> void:
	if not _race.is_online and _race.get_kart_of_seat() >= 0:
		_race.session.save_replay(REPLAY_PATH)


# After a room's last race, its results stay on the screen.
func _on_closed(connection: KartstepConnection) -> void:
	if connection.close_reason != "done" or _race.state.end == Kartstep.End.NONE:
		_open_menu()
		_menu.show_notice(connection.close_text)
