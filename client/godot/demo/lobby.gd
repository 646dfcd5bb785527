extends PanelContainer
## Shows who is in the room. Names go into plain Labels, so none is read as BBCode.

@export var race: KartstepRace

@onready var _heading: Label = %Heading
@onready var _members: Label = %Members
@onready var _allowed: OptionButton = %Allowed
@onready var _ready_button: CheckButton = %Ready
@onready var _start: Button = %Start


func _on_phase_changed(phase: Kartstep.Phase) -> void:
	visible = phase in [Kartstep.Phase.CONNECTING, Kartstep.Phase.LOBBY, Kartstep.Phase.LOADING]
	if phase != Kartstep.Phase.LOBBY:
		_heading.text = "Connecting…" if phase == Kartstep.Phase.CONNECTING else "Loading…"
		_members.text = ""
		for control: Control in [_allowed, _ready_button, _start]:
			control.hide()


func _on_lobby_changed(lobby: KartstepLobby) -> void:
	if race.state.phase != Kartstep.Phase.LOBBY:
		return
	var connection := race.session.get_connection()
	_heading.text = "%s on %s" % [lobby.game.capitalize(), lobby.track_name]
	if connection.is_private:
		_heading.text += "\nCode: " + connection.room
	_start.visible = connection.is_host
	_allowed.clear()
	for vehicle: String in lobby.vehicles:
		_allowed.add_item(vehicle)
	var lines := PackedStringArray()
	for member: KartstepMember in race.get_members():
		var vehicle := lobby.vehicles[member.vehicles[0]]
		lines.append("%s  ·  %s  ·  %s" % [member.name, vehicle, "ready" if member.ready else "choosing"])
		if member.local:
			_allowed.select(member.vehicles[0])
			_ready_button.set_pressed_no_signal(member.ready)
	_members.text = "\n".join(lines)
	_allowed.show()
	_ready_button.show()


func _choose_vehicle(index: int) -> void:
	race.session.choose_vehicles([_allowed.get_item_text(index)])


func _set_ready(is_ready: bool) -> void:
	race.session.set_ready(is_ready)


func _start_race() -> void:
	race.session.start_race()
