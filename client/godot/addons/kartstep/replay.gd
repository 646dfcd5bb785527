class_name KartstepReplay
extends KartstepSessionNode
## Plays a replay, by itself or as a ghost beside a live race.

## A .ksr file, which is opened when the node is ready.
@export_file_path("*.ksr") var path := ""
## 0 pauses it.
@export_range(0.0, 8.0) var speed := 1.0
## A race whose clock it keeps to, as its ghost.
@export var follows: KartstepRace:
	set(value):
		if is_instance_valid(follows):
			follows.updated.disconnect(_keep_up)
		follows = value
		if follows != null:
			follows.updated.connect(_keep_up)


func _ready() -> void:
	if not path.is_empty():
		open()


func _process(delta: float) -> void:
	if not is_instance_valid(follows):
		advance(delta * speed)


## Opens [param source] if it is given, or else [member path]. Gives false after [signal failed].
func open(source: KartstepReplaySource = null) -> bool:
	if source == null:
		source = KartstepReplaySource.new()
		source.path = path
	return _adopt(Kartstep.session_open_replay(source), false)


## Goes to [param time], in seconds from the start signal, without the events on the way.
func seek(time: float) -> void:
	if session != null:
		_publish(session.seek(time))


func _keep_up() -> void:
	seek(follows.state.time)
