# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name Kartstep
extends Object
## The library's constants, and its functions that need no track or session.
##
## A call that fails prints its cause, keeps it for [method last_error], and gives null or a
## negative [enum Status].

enum Status {
	OK = 0,
	## No error, but nothing there: an index past the end, an empty queue, a miss, or no race yet.
	NONE = 1,
	## A null pointer, a bad size, or a number out of range.
	ERROR_ARGUMENT = -1,
	## A file, name, address, key or option that cannot be used.
	ERROR_INPUT = -2,
	## Not for this kind of session, or not just now.
	ERROR_STATE = -3,
	ERROR_MEMORY = -4,
	ERROR_INTERNAL = -5,
}

## Handling models. [code]set_input[/code] says how [code]grip[/code] and the plane are steered.
enum Model {
	DKR = 0,
	POD = 1,
	GRIP = 2,
	MOMENTUM = 3,
	## A car, with the controls of Kartstep.Model.DKR.
	DKR_EXACT = 4,
	## The one that flies. Its pose may be at any attitude.
	DKR_PLANE = 5,
	## It hops and drifts with Kartstep.Buttons.DRIFT.
	KART = 6,
}

enum Layout {
	CIRCUIT = 0,
	## Its one lap runs from a start line to a finish line.
	SPRINT = 1,
	## It has no path, lap or checkpoint. Its grid slots are spawn points.
	ARENA = 2,
}

enum Surface {
	ROAD = 0,
	GRASS = 1,
	SAND = 2,
	ICE = 3,
}

## What lies on a track, and what a kart holds, in the classic game. For any game, see
## [code]KartstepKind[/code].
enum Item {
	NONE = 0,
	BANANA = 1,
	BOOST = 2,
	OIL = 3,
}

enum OnlineFlag {
	## Watch, without a seat.
	SPECTATE = 1,
	## Wait in each lobby for [code]set_ready[/code].
	READY_MANUALLY = 2,
	## No socket and no clock: see [code]put_datagram[/code].
	OWN_TRANSPORT = 4,
	## Open a private room, unless there is a ticket. Friends give its [code]KartstepConnection.room[/code]
	## as theirs.
	OPEN_ROOM = 8,
	## For any game that draws. While a frame is slow, a thread of the session's own keeps the connection
	## and sends the controls last set, or a bot's, on time; a strict room still waits for the caller. What
	## the caller reads changes only when it updates, and that update returns any error of the thread's.
	## Not with Kartstep.OnlineFlag.OWN_TRANSPORT.
	THREAD = 16,
}

## A skill is one of these, or 100 plus a strength in hundredths: 155 is between skilled and expert.
enum Skill {
	NONE = 0,
	NOVICE = 1,
	SKILLED = 2,
	EXPERT = 3,
	MASTER = 4,
}

enum OfflineFlag {
	## Bots drive every kart.
	SPECTATE = 1,
	NO_CONTACTS = 2,
	NO_BANANAS = 4,
	NO_BOOSTS = 8,
	NO_OIL = 16,
	## A cheat: twenty bananas count instead of ten.
	VITAMIN_B = 32,
	## A cheat: bananas slow a kart.
	BOGUS_BANANAS = 64,
}

enum Buttons {
	ACCELERATE = 1,
	BRAKE = 2,
	## A pod's boost, and a plane's R.
	DRIFT = 4,
	ITEM = 8,
	RECOVER = 16,
	## The first of eight bits that are the game's own. The race ignores them.
	GAME = 256,
}

## Offline races and replays are only ever [code]RACING[/code], countdown included, and then
## [code]RESULTS[/code]. Online, [code]LOBBY[/code] follows [code]RESULTS[/code] if the room races
## again; otherwise [code]CLOSED[/code] does, and the race can still be read.
enum Phase {
	CONNECTING = 0,
	LOBBY = 1,
	LOADING = 2,
	RACING = 3,
	RESULTS = 4,
	CLOSED = 5,
}

enum End {
	NONE = 0,
	ALL_FINISHED = 1,
	TIME_LIMIT = 2,
	FINISH_WINDOW = 3,
	## By the server, or where a replay of an unfinished race runs out.
	STOPPED = 4,
	## By the game's rules.
	DECIDED = 5,
}

enum PoseKind {
	## To draw: between two ticks, with the network's corrections faded out.
	SMOOTHED = 0,
	## Exactly as at [code]KartstepState.tick[/code].
	LATEST = 1,
	## Exactly as at [code]KartstepState.confirmed_tick[/code].
	CONFIRMED = 2,
}

## A shape to draw for a kind whose name you have no model for.
enum Look {
	BOX = 0,
	BALLOON = 1,
	BANANA = 2,
	BOOST = 3,
	SLICK = 4,
	MISSILE = 5,
	DISC = 6,
	BOMB = 7,
	MINE = 8,
	BUBBLE = 9,
	SHIELD = 10,
	MAGNET = 11,
	BOLT = 12,
	BALL = 13,
	PILLAR = 14,
	RING = 15,
}

## What an object on the track is to a driver.
enum Role {
	ITEM_BOX = 0,
	## Worth taking whatever a kart holds.
	COLLECTIBLE = 1,
	DANGER = 2,
	## Such as a ball or a goal.
	PROP = 3,
}

## When a held item is best used.
enum Use {
	## It is never held.
	NONE = 0,
	BOOST = 1,
	## With a kart in the line of fire.
	SHOT = 2,
	## With a kart ahead, within its range.
	SEEKER = 3,
	TRAP = 4,
	SHIELD = 5,
	## With a kart within its range, on any side.
	BURST = 6,
	ANYTIME = 7,
}

## What a server can do to a kart.
enum Command {
	BOOST = 0,
	SPIN = 1,
	IMPULSE = 2,
	BANANAS = 3,
	SLOW = 4,
	STUN = 5,
	SHIELD = 6,
	PLACE = 7,
	## For no kart: the secret from which items are drawn.
	REVEAL = 8,
}

enum EventKind {
	## [code]value[/code] is the laps done. Never predicted.
	LAP = 0,
	## Never predicted.
	FINISH = 1,
	## In classic. [code]value[/code] is the index of the track's pickup.
	PICKUP = 2,
	## [code]value[/code] is the item in classic, and else Kartstep.Item.NONE.
	ITEM_USED = 3,
	## It began to touch one.
	WALL_TOUCH = 4,
	CRASH = 5,
	## [code]value[/code] is the other kart.
	KART_TOUCH = 6,
	SPIN_OUT = 7,
	RESPAWN = 8,
	## [code]value[/code] is the server's command, and [code]data[/code] its name, such as "slow". A shield
	## may have stopped it.
	COMMAND = 9,
	## Its roulette stopped.
	ITEM_READY = 10,
	HIT = 11,
	## A shield, or the grace after a hit, stopped one.
	BLOCKED = 12,
	## Something of the kart's blew up.
	BLAST = 13,
	## [code]value[/code] is the points gained, as an int32_t.
	SCORE = 14,
	## Never predicted.
	ELIMINATED = 15,
	## [code]value[/code] means what a studio's own rules say.
	GAME = 16,
	## In any game but classic: it took a box or a banana.
	COLLECTED = 99,
	## [code]value[/code] is the race's number.
	RACE_LOADED = 100,
	## Likewise. [code]data[/code] is text: why it was stopped, if it was.
	RACE_ENDED = 101,
	## The connection has its room and its ticket.
	JOINED = 102,
	## See [code]get_lobby[/code].
	LOBBY_CHANGED = 103,
	CHOICE_REFUSED = 104,
	## [code]data[/code] is from the game's own code on the server.
	MESSAGE = 105,
	## The state at [code]tick[/code] is wrong. Online, repair is automatic.
	DESYNCED = 106,
	## A snapshot of [code]tick[/code] came. Events just before it may be missing.
	RESTORED = 107,
	## During a race, the room has another host, or a newcomer has taken a kart over and given it its name.
	SEATING_CHANGED = 108,
}

## Each prediction is followed by one confirmation or cancellation with the same id. An event that was
## not foreseen, as none is offline, is only confirmed. One that a rollback moves to another tick gets
## a new id.
enum Certainty {
	CONFIRMED = 0,
	PREDICTED = 1,
	CANCELLED = 2,
}

enum Verdict {
	## It is damaged, or no replay.
	CORRUPT = 0,
	## Its inputs give the result that it claims, finished or not.
	REPRODUCED = 1,
	## Reproduced, and signed by a trusted server.
	WITNESSED = 2,
	## It is whole, and they do not.
	MISMATCH = 3,
	## It stops before its result; what there is of it holds.
	INCOMPLETE = 4,
	## It needs a later library.
	UNSUPPORTED = 5,
	## Its track was not found.
	TRACK_MISSING = 6,
	## Its rules hash is not an expected one.
	WRONG_RULES = 7,
	## Building its track, or racing it, takes too much work.
	OVER_BUDGET = 8,
	## No trusted server signed it, so its track was not built.
	UNTRUSTED = 9,
}

const API_VERSION := 2
const KART_RADIUS := 0.625
const RIDE_HEIGHT := 0.75
const OIL_RADIUS := 1.75
const TICKS_PER_SECOND := 30
const KARTS_MAX := 16
## Karts that one session may drive, for split screen.
const SEATS_MAX := 4
const DATAGRAM_BYTES_MAX := 1200
const MESSAGE_BYTES_MAX := 1024
const _Files := preload("../files.gd")


## The library's Kartstep.API_VERSION.
static func api_version() -> int:
	return KartstepNative.api_version()


## The release, such as "0.1.0".
static func version() -> String:
	return KartstepNative.version()


## The cause of this thread's latest error, or "".
static func last_error() -> String:
	return KartstepNative.last_error()


## In alphabetical order.
static func builtin_vehicle(index: int) -> KartstepVehicle:
	return KartstepVehicle._from_fields(KartstepNative.builtin_vehicle(index))


## The circuits, shortest first, and then the others. Gives [code]""[/code] if there is none.
static func builtin_track(index: int) -> String:
	var found: Variant = KartstepNative.builtin_track(index)
	return "" if found == null else found


## "classic" first, and any of a studio's own C++ last. Gives [code]""[/code] if there is none.
static func builtin_game(index: int) -> String:
	var found: Variant = KartstepNative.builtin_game(index)
	return "" if found == null else found


## A built-in track by its name, or else a .kstrack file.
static func track_open(name_or_path: String) -> KartstepTrack:
	var packed := _Files.packed(name_or_path)
	if not packed.is_empty():
		return track_load(packed)
	var made := KartstepTrack.new()
	return made if KartstepNative.track_open(_Files.system_path(name_or_path), made) == Kartstep.Status.OK else null


## From the bytes of a .kstrack file.
static func track_load(bytes: PackedByteArray) -> KartstepTrack:
	var made := KartstepTrack.new()
	return made if KartstepNative.track_load(bytes, made) == Kartstep.Status.OK else null


## Starts to connect. It blocks only to look up a host's name. A refusal or a timeout comes later, as
## Kartstep.Phase.CLOSED.
static func session_open_online(options: KartstepOnlineOptions) -> KartstepSession:
	var made := KartstepSession.new()
	return made if KartstepNative.session_open_online(KartstepOnlineOptions._fields_of(options), made) == Kartstep.Status.OK else null


## The same options, inputs and times give the same race on every machine.
static func session_open_offline(options: KartstepOfflineOptions) -> KartstepSession:
	var made := KartstepSession.new()
	return made if KartstepNative.session_open_offline(KartstepOfflineOptions._fields_of(options), made) == Kartstep.Status.OK else null


## A file that stops short plays as far as it goes, and one that strays from its own hashes gives
## Kartstep.EventKind.DESYNCED. Only [code]kartstep_verify_replay[/code] says whether it is true. Of
## [code]expected[/code], only the keys and the budget count: a track beyond the budget is an error,
## and a race beyond it ends as stopped.
static func session_open_replay(source: KartstepReplaySource) -> KartstepSession:
	var made := KartstepSession.new()
	return made if KartstepNative.session_open_replay(KartstepReplaySource._fields_of(source), made) == Kartstep.Status.OK else null


## Races a replay's inputs again. It is safe on any bytes, and a bad replay is a verdict, not an error.
static func verify_replay(source: KartstepReplaySource, trusted_keys: PackedStringArray) -> KartstepVerification:
	return KartstepVerification._from_fields(KartstepNative.verify_replay(KartstepReplaySource._fields_of(source), trusted_keys))


## A kart, by its index, of the replay that this thread verified last.
static func get_verified_kart(index: int) -> KartstepVerifiedKart:
	return KartstepVerifiedKart._from_fields(KartstepNative.get_verified_kart(index))
