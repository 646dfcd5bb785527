@abstract
class_name KartstepSessionNode
extends Node
## What [KartstepRace] and [KartstepReplay] share: it updates a session in each frame, and turns its events
## into signals. [KartstepTrack3D], [KartstepKart3D] and [KartstepObjects3D] draw one.

## The session was updated or stopped, so draw it again.
signal updated
## The session has a new [member KartstepState.phase].
signal phase_changed(phase: Kartstep.Phase)
## There is a new [member track], and there are new karts.
signal race_loaded
## The standings are the results. [param reason] says why the race was stopped, if it was.
signal race_ended(reason: String)
## The first news of something that happened to a kart: start its sound or its sparks.
signal kart_event(event: KartstepEvent)
## Every event, predictions, confirmations and cancellations included.
signal event_received(event: KartstepEvent)
## The session could not be opened, or could not go on.
signal failed(message: String)

## Null until one is opened. Use it for all that the node has no method for.
var session: KartstepSession
## Whether that session is on a server.
var is_online := false
## As of the latest update. Without a session its phase is CLOSED.
var state := _closed_state()
## Of the race last loaded, or null.
var track: KartstepTrack
## That race's kinds of item and object, by index.
var kinds: Array[KartstepKind] = []


func _process(delta: float) -> void:
	advance(delta)


## Lets [param seconds] pass. The node calls this in each frame, unless you call [method Node.set_process] with false.
func advance(seconds: float) -> void:
	if session != null:
		_publish(session.update(seconds))


## Lets go of the session, which empties the nodes that draw it.
func stop() -> void:
	session = null
	is_online = false
	track = null
	kinds = []
	_set_state(_closed_state())
	updated.emit()


## The karts in order of place.
func get_standings() -> Array[KartstepKart]:
	var standings: Array[KartstepKart] = []
	for index: int in state.kart_count:
		standings.append(session.get_standing(index))
	return standings


static func _closed_state() -> KartstepState:
	var closed := KartstepState.new()
	closed.phase = Kartstep.Phase.CLOSED
	return closed


# A session that could not be opened is null, and leaves the old one running.
func _adopt(opened: KartstepSession, online: bool) -> bool:
	if opened == null:
		return _fail()
	stop()
	session = opened
	is_online = online
	_publish(session.update(0.0))
	return true


func _fail() -> bool:
	failed.emit(Kartstep.last_error())
	return false


# Any signal's handler may stop the session or open another.
func _publish(status: Kartstep.Status) -> void:
	if status < 0:
		_fail()
		return
	var current := session
	var latest := current.get_state()
	if latest.race != state.race:
		_read_race()
	_set_state(latest)
	while session == current:
		var event := current.poll_event()
		if event == null:
			updated.emit()
			return
		_announce(event)


func _read_race() -> void:
	track = session.get_track()
	kinds = []
	for index: int in session.get_game().kind_count:
		kinds.append(session.get_kind(index))


func _set_state(latest: KartstepState) -> void:
	var has_changed := latest.phase != state.phase
	state = latest
	if has_changed:
		phase_changed.emit(state.phase)


func _announce(event: KartstepEvent) -> void:
	if event.kind == Kartstep.EventKind.RACE_LOADED:
		race_loaded.emit()
	elif event.kind == Kartstep.EventKind.RACE_ENDED:
		race_ended.emit(event.data.get_string_from_utf8())
	elif event.kart >= 0 and event.fresh:
		kart_event.emit(event)
	event_received.emit(event)
