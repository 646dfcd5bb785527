# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepSession
extends KartstepHandle
## A session of the library's. [Kartstep] opens one, and it is freed with its last reference.

const _Files := preload("../files.gd")


## The controls of a seat, until they are set again. [code]x[/code] steers right and [code]y[/code] is
## pushed away, from -1 to 1, and more counts as that; for [code]grip[/code] they are the pointer's
## place. A press or a release that is shorter than a tick still counts for one. A seat that the
## session lacks, up to Kartstep.SEATS_MAX, is ignored. The DKR car, exact or not, and the plane have a
## dead zone of their own, as in their game: they ignore an axis up to 0.11 from the centre. Take that
## into account before you add one for a stick. In a plane [code]y[/code] is the elevator: above 0 it
## dives and below 0 it climbs, so keep the pedals out of it. DRIFT tightens turns and climbs. Pressed
## twice within a third of a second, at speed, it starts a trick: a loop downward with [code]y[/code]
## pushed away, else a barrel roll with [code]x[/code] to one side, else a loop upward.
func set_input(seat: int, x: float, y: float, buttons: int) -> Kartstep.Status:
	return KartstepNative.session_set_input(self, seat, x, y, buttons)


## Hands a seat to a bot, or with Kartstep.Skill.NONE takes it back.
func set_bot(seat: int, skill: Kartstep.Skill) -> Kartstep.Status:
	return KartstepNative.session_set_bot(self, seat, skill)


## Lets [code]seconds[/code] pass, from 0 to 3,600, and runs the ticks that fall due. Offline and in a
## replay this is the only clock: pass 0 to pause, and scale it to change the speed. An online session
## ignores it and reads the system's steady clock, unless the transport is the caller's. Without
## Kartstep.OnlineFlag.THREAD, update it at least 30 times a second, or its inputs will be late.
func update(seconds: float) -> Kartstep.Status:
	return KartstepNative.session_update(self, seconds)


## Takes a replay to a [code]KartstepState.time[/code], or as near as it goes, and reports no event on
## the way but Kartstep.EventKind.DESYNCED. For a ghost, call it each frame with the live race's time,
## instead of updating.
func seek(time: float) -> Kartstep.Status:
	return KartstepNative.session_seek(self, time)


func get_state() -> KartstepState:
	return KartstepState._from_fields(KartstepNative.session_get_state(self))


## A new handle to the race's track.
func get_track() -> KartstepTrack:
	var made := KartstepTrack.new()
	return made if KartstepNative.session_get_track(self, made) == Kartstep.Status.OK else null


func get_pose(kart: int, which: Kartstep.PoseKind) -> KartstepPose:
	return KartstepPose._from_fields(KartstepNative.session_get_pose(self, kart, which))


func get_kart(index: int) -> KartstepKart:
	return KartstepKart._from_fields(KartstepNative.session_get_kart(self, index))


## The karts in order of place, from 0 for the leader. Once the race has an end, these are its results.
func get_standing(index: int) -> KartstepKart:
	return KartstepKart._from_fields(KartstepNative.session_get_standing(self, index))


## How long a kart's lap took, from 0 for the first, as of the confirmed tick. Online, a time that fell
## before the session joined, or in a stretch that a snapshot skipped, is 0. Gives [code]NAN[/code] if
## there is none.
func get_lap_time(kart: int, index: int) -> float:
	var found: Variant = KartstepNative.session_get_lap_time(self, kart, index)
	return NAN if found == null else found


## Likewise the time from the start signal to a checkpoint. The index counts on from lap to lap. Gives
## [code]NAN[/code] if there is none.
func get_split(kart: int, index: int) -> float:
	var found: Variant = KartstepNative.session_get_split(self, kart, index)
	return NAN if found == null else found


func get_game() -> KartstepGame:
	return KartstepGame._from_fields(KartstepNative.session_get_game(self))


## The sum of its karts' scores, as of the confirmed tick. Teams count from 1. Gives [code]0[/code] if
## there is none.
func get_team_score(team: int) -> int:
	var found: Variant = KartstepNative.session_get_team_score(self, team)
	return 0 if found == null else found


func get_kind(index: int) -> KartstepKind:
	return KartstepKind._from_fields(KartstepNative.session_get_kind(self, index))


## In order of id. There are at most 384.
func get_object(index: int) -> KartstepObject:
	return KartstepObject._from_fields(KartstepNative.session_get_object(self, index))


## Takes the oldest event. Only the latest 4,096 are kept.
func poll_event() -> KartstepEvent:
	return KartstepEvent._from_fields(KartstepNative.session_poll_event(self))


func get_connection() -> KartstepConnection:
	return KartstepConnection._from_fields(KartstepNative.session_get_connection(self))


## The latest that the server has sent, or null.
func get_lobby() -> KartstepLobby:
	return KartstepLobby._from_fields(KartstepNative.session_get_lobby(self))


func get_member(index: int) -> KartstepMember:
	return KartstepMember._from_fields(KartstepNative.session_get_member(self, index))


func get_lobby_track(index: int) -> KartstepLobbyTrack:
	return KartstepLobbyTrack._from_fields(KartstepNative.session_get_lobby_track(self, index))


## Deals the lobby's vehicles round the seats, by name, for this race and later ones. Only in the
## lobby.
func choose_vehicles(names: PackedStringArray) -> Kartstep.Status:
	return KartstepNative.session_choose_vehicles(self, names)


## For the coming race. It does nothing outside the lobby, or for a spectator.
func set_ready(ready: bool) -> Kartstep.Status:
	return KartstepNative.session_set_ready(self, ready)


## Deals wishes for teams round the seats: from 1, or 0 for any. Only in the lobby, whose members then
## show what was granted: a team may be full, and the backend or a cup's first race may have fixed it.
func choose_teams(teams: PackedByteArray) -> Kartstep.Status:
	return KartstepNative.session_choose_teams(self, teams)


## For one of the lobby's open tracks. To leave people time for it, use
## Kartstep.OnlineFlag.READY_MANUALLY.
func vote(track: int) -> Kartstep.Status:
	return KartstepNative.session_vote(self, track)


## For the host, in the lobby: the race starts, whoever is missing or not ready.
func start_race() -> Kartstep.Status:
	return KartstepNative.session_start_race(self)


## For the host, in a race: it ends as Kartstep.End.STOPPED, a cup scores it as it stands, and the room
## goes on.
func end_race() -> Kartstep.Status:
	return KartstepNative.session_end_race(self)


## As of the latest race to end, or null if the room runs no cup.
func get_cup() -> KartstepCup:
	return KartstepCup._from_fields(KartstepNative.session_get_cup(self))


## From 0 for the leader.
func get_cup_kart(index: int) -> KartstepCupStanding:
	return KartstepCupStanding._from_fields(KartstepNative.session_get_cup_kart(self, index))


func get_cup_team(index: int) -> KartstepCupStanding:
	return KartstepCupStanding._from_fields(KartstepNative.session_get_cup_team(self, index))


## To the game's own code on the server, reliably and in order. It is Kartstep.Status.ERROR_STATE while
## there is no connection, or too many are undelivered.
func send_message(bytes: PackedByteArray) -> Kartstep.Status:
	return KartstepNative.session_send_message(self, bytes)


## Tells the server at once, and closes. In a lobby the seats are freed; in a race, bots take them
## over. A cup keeps them until a newcomer needs them. A transport of the caller's has one more round
## of datagrams to take.
func leave() -> Kartstep.Status:
	return KartstepNative.session_leave(self)


func get_network() -> KartstepNetwork:
	return KartstepNetwork._from_fields(KartstepNative.session_get_network(self))


## Makes the network worse, to feel how a game copes; zeros undo it. Each direction gets
## [code]delay[/code] seconds, off by up to [code]jitter[/code] either way (each 0 to 5), and loses the
## share [code]loss[/code] (0 to 1) of its datagrams.
func impair(delay: float, jitter: float, loss: float) -> Kartstep.Status:
	return KartstepNative.session_impair(self, delay, jitter, loss)


## With Kartstep.OnlineFlag.OWN_TRANSPORT: put what came from the server before each update, and
## afterwards take and send until there is none. Datagrams are encrypted, and may be lost, repeated or
## reordered.
func put_datagram(bytes: PackedByteArray) -> Kartstep.Status:
	return KartstepNative.session_put_datagram(self, bytes)


## Gives [code]PackedByteArray()[/code] if there is none.
func take_datagram() -> PackedByteArray:
	var found: Variant = KartstepNative.session_take_datagram(self)
	return PackedByteArray() if found == null else found


## An offline race so far, as a .ksr file; one that is not over is recorded as stopped, and can go on.
## A track that is not built in is embedded.
func encode_replay() -> PackedByteArray:
	var found: Variant = KartstepNative.session_encode_replay(self)
	return PackedByteArray() if found == null else found


## The same, to a file. A failure leaves whatever was there.
func save_replay(path: String) -> Kartstep.Status:
	return KartstepNative.session_save_replay(self, _Files.system_path(path))
