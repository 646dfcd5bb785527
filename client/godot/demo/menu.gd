class_name Menu
extends PanelContainer
## Copies the player's choices to the race's properties, and starts it.

@export var race: KartstepRace

@onready var _player_name: LineEdit = %PlayerName
@onready var _vehicle: OptionButton = %Vehicle
@onready var _track: OptionButton = %TrackName
@onready var _game: OptionButton = %Game
@onready var _address: LineEdit = %Address
@onready var _room: LineEdit = %Room
@onready var _notice: Label = %Notice


func _ready() -> void:
	_fill(_vehicle, _vehicle_name, "kart/medium")
	_fill(_track, Kartstep.builtin_track, race.track_name)
	_fill(_game, Kartstep.builtin_game, race.game)


func show_notice(text: String) -> void:
	_notice.text = text


static func _vehicle_name(index: int) -> String:
	var vehicle := Kartstep.builtin_vehicle(index)
	return vehicle.name if vehicle != null else ""


static func _fill(list: OptionButton, name_at: Callable, chosen: String) -> void:
	var item: String = name_at.call(0)
	while not item.is_empty():
		list.add_item(item)
		if item == chosen:
			list.select(list.item_count - 1)
		item = name_at.call(list.item_count)


func _race_offline() -> void:
	race.vehicles = [_vehicle.text]
	race.track_name = _track.text
	race.game = _game.text
	race.race_seed = randi()
	_start(race.start_offline)


# The room says which vehicles it allows, so they are chosen in its lobby.
func _join() -> void:
	race.vehicles = []
	race.room = _room.text.strip_edges()
	race.open_room = false
	_start(race.start_online)


func _host() -> void:
	race.vehicles = []
	race.room = ""
	race.open_room = true
	race.room_options = ["track=" + _track.text, "game=" + _game.text, "vehicles=" + _vehicle.text]
	_start(race.start_online)


func _start(start: Callable) -> void:
	race.player_name = _player_name.text
	race.address = _address.text.strip_edges()
	show_notice("")
	hide()
	if not start.call():
		show()
