class_name KartstepRace
extends KartstepSessionNode
## A session in which people drive, against bots or on a server.
##
## Set the properties, call [method start_offline] or [method start_online], and [method set_input] in each frame.
## Pausing the tree pauses an offline race. An online one goes on.

## The server has let the player in. [member KartstepConnection.room] is a private room's code.
signal joined(connection: KartstepConnection)
## Someone came, left, chose or became ready.
signal lobby_changed(lobby: KartstepLobby)
## The server did not allow a vehicle: choose another to become ready.
signal choice_refused(reason: String)
## From the game's own code on the server.
signal message_received(bytes: PackedByteArray)
## The connection is over, or was refused: see [member KartstepConnection.close_text].
signal closed(connection: KartstepConnection)

## Up to 32 bytes.
@export var player_name := ""
## Karts that this machine drives, for split screen.
@export_range(1, 4) var seats := 1
## Names such as "kart/medium", dealt round the grid offline and round the seats online. Offline, each may also be a
## .ksvehicle file.
@export var vehicles := PackedStringArray()
## Watch, without a seat.
@export var spectate := false

@export_group("Offline")
## A built-in track, or a .kstrack file.
@export var track_name := "meadow"
## A built-in game, such as "party", or a .ksgame file.
@export var game := "classic"
## 0 for eight, or as many as a smaller grid holds.
@export_range(0, 16) var karts := 0
## 0 for three on a circuit.
@export_range(0, 99) var laps := 0
## Skills, dealt round the karts without a seat. Without any, they are experts.
@export var bots: Array[Kartstep.Skill] = []
## Varies the race, and how bots drive.
@export var race_seed := 0
## Any other race option, such as "teams=2".
@export var race_options := PackedStringArray()
## A replay to race against, whose track and rules replace those above.
@export var rules_of: KartstepReplay

@export_group("Online")
## HOST:PORT.
@export var address := "127.0.0.1:7777"
## Without this or a [member token], whoever answers is believed.
@export var server_key := ""
## A room's id or code. Without one, a quick match.
@export var room := ""
## Open a private room.
@export var open_room := false
## That room's options, such as "laps=2".
@export var room_options := PackedStringArray()
## Wait in each lobby for [method KartstepSession.set_ready].
@export var ready_manually := false
## Talk to the server on the library's own thread, so that slow frames do not make inputs late.
@export var network_thread := true

## From the game's backend. It is no exported property, so that it is never saved in a scene.
var token := ""

var _has_closed := false


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS


func _process(delta: float) -> void:
	if is_online or not get_tree().paused:
		advance(delta)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_leave()


## Starts a race against bots, with [param options] if they are given, or else as the properties say.
## Gives false after [signal failed].
func start_offline(options: KartstepOfflineOptions = null) -> bool:
	if options == null:
		options = get_offline_options()
	return _adopt(Kartstep.session_open_offline(options), false) if options != null else _fail()


## Starts to connect, likewise. A refusal or a timeout comes later, as [signal closed].
func start_online(options: KartstepOnlineOptions = null) -> bool:
	return _adopt(Kartstep.session_open_online(options if options != null else get_online_options()), true)


## Also leaves the server's room.
func stop() -> void:
	_leave()
	_has_closed = false
	super()


## The controls of a seat: [param stick] steers right with x and is pushed away with y, and [param buttons] has
## bits of [enum Kartstep.Buttons]. It does nothing without a session.
func set_input(stick: Vector2, buttons: int, seat := 0) -> void:
	if session != null:
		session.set_input(seat, stick.x, stick.y, buttons)


## The index of the kart that a seat drives, or -1.
func get_kart_of_seat(seat := 0) -> int:
	for index: int in state.kart_count:
		if session.get_kart(index).seat == seat:
			return index
	return -1


## The players in the lobby.
func get_members() -> Array[KartstepMember]:
	var members: Array[KartstepMember] = []
	var lobby := session.get_lobby() if is_online else null
	for index: int in lobby.member_count if lobby != null else 0:
		members.append(session.get_member(index))
	return members


## What the properties say, to add to. Null if the track cannot be opened.
func get_offline_options() -> KartstepOfflineOptions:
	var options := KartstepOfflineOptions.new()
	options.flags = Kartstep.OfflineFlag.SPECTATE if spectate else 0
	options.name = player_name
	options.seats = 0 if spectate else seats
	options.karts = karts
	options.bots = bots.duplicate()
	for vehicle: String in vehicles:
		options.vehicles.append(_name_vehicle(vehicle, options.own_vehicles))
	if rules_of != null and rules_of.session != null:
		options.rules_of = rules_of.session
		return options
	options.laps = laps
	options.seed = race_seed
	if game.get_extension().to_lower() == "ksgame":
		options.own_game = KartstepBaked.new()
		options.own_game.path = game
	elif not game.is_empty():
		options.options.append("game=" + game)
	options.options.append_array(race_options)
	options.track = Kartstep.track_open(track_name)
	return options if options.track != null else null


## What the properties say, to add to: a ticket, for one.
func get_online_options() -> KartstepOnlineOptions:
	var options := KartstepOnlineOptions.new()
	options.flags = (
		(Kartstep.OnlineFlag.SPECTATE if spectate else 0)
		| (Kartstep.OnlineFlag.OPEN_ROOM if open_room else 0)
		| (Kartstep.OnlineFlag.READY_MANUALLY if ready_manually else 0)
		| (Kartstep.OnlineFlag.THREAD if network_thread else 0)
	)
	options.name = player_name
	options.seats = 0 if spectate else seats
	options.vehicles = vehicles.duplicate()
	options.address = address
	options.server_key = server_key
	options.token = token
	options.room = room
	if open_room:
		options.room_options = room_options.duplicate()
	return options


# A file joins the race's own vehicles, under its base name.
static func _name_vehicle(vehicle: String, own: Array[KartstepBaked]) -> String:
	if vehicle.get_extension().to_lower() != "ksvehicle":
		return vehicle
	var baked := KartstepBaked.new()
	baked.path = vehicle
	baked.name = vehicle.get_file().get_basename()
	if not own.any(func(other: KartstepBaked) -> bool: return other.path == vehicle):
		own.append(baked)
	return baked.name


func _leave() -> void:
	if is_online:
		session.leave()


# The last race's end is announced before the connection's.
func _publish(status: Kartstep.Status) -> void:
	var current := session
	super(status)
	if session == current and is_online and state.phase == Kartstep.Phase.CLOSED and not _has_closed:
		_has_closed = true
		closed.emit(session.get_connection())


func _announce(event: KartstepEvent) -> void:
	match event.kind:
		Kartstep.EventKind.JOINED:
			joined.emit(session.get_connection())
		Kartstep.EventKind.LOBBY_CHANGED:
			lobby_changed.emit(session.get_lobby())
		Kartstep.EventKind.CHOICE_REFUSED:
			choice_refused.emit(event.data.get_string_from_utf8())
		Kartstep.EventKind.MESSAGE:
			message_received.emit(event.data)
	super(event)
