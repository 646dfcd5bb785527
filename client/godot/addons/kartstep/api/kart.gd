# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepKart
extends RefCounted

var index: int
## The player's or the bot's; it may be "".
var name: String
## The account that a token named, or "".
var player_id: String
var vehicle: String
## The game's own, from that player's options or token.
var data: PackedByteArray
var model: Kartstep.Model = Kartstep.Model.DKR
## The seat of this session that drives it, or -1.
var seat: int
## Metres a second over the ground, or a plane's through the air; < 0 in reverse.
var speed: float
## 0 to 1, for a model that overheats.
var heat: float
## 1 in a drift to the right, -1 to the left.
var drift: int
var boosting: bool
var spinning: bool
## It has just been put back on the road, and others pass through it.
var recovering: bool
## Under its wheels, or -1 in the air.
var material: int
## Kartstep.Item.NONE in any game but classic: see [code]held[/code].
var item: Kartstep.Item = Kartstep.Item.NONE
var bananas: int
## Its controls, as [code]set_input[/code] takes them.
var input_x: float
var input_y: float
## Bits of [enum Kartstep.Buttons].
var buttons: int
## Metres raced, over all laps; negative on the grid. In an arena, metres driven.
var distance: float
## From 1.
var place: int
var laps_done: int
var finished: bool
var respawns: int
## The time at which its last lap ended: once it has finished, its result.
var lap_start: float
## 0 until a lap is done.
var last_lap: float
var best_lap: float
## Checkpoints passed, over all laps.
var split_count: int
## True while it is beyond the run-off, or back on the road after a cut.
var off_course: bool
## While it is off the course, the seconds until it is put back.
var recovery_in: float
## Never 1 in physics 1.
var wrong_way: bool
## It is in another kart's slipstream.
var drafting: bool
var shielded: bool
var stunned: bool
var slowed: bool
## The mini-turbo that ending its drift would give: 0 to 3.
var drift_charge: int
## The index of the kind that it holds, or -1.
var held: int
var held_count: int
## True while its item is being drawn.
var roulette: bool
## The kind that is at work round it, such as a magnet, or -1.
var aura: int
## -1 in a game without them.
var lives: int
## From 1, or 0 for none.
var team: int
var score: int
## It drives on, but passes through others and takes no part.
var eliminated: bool
## These two are 0 in physics 1.
var items_used: int
var hits_taken: int


static func _from_fields(fields: Variant) -> KartstepKart:
	if fields == null:
		return null
	var made := new()
	made.index = fields[0]
	made.name = fields[1]
	made.player_id = fields[2]
	made.vehicle = fields[3]
	made.data = fields[4]
	made.model = fields[5]
	made.seat = fields[6]
	made.speed = fields[7]
	made.heat = fields[8]
	made.drift = fields[9]
	made.boosting = fields[10]
	made.spinning = fields[11]
	made.recovering = fields[12]
	made.material = fields[13]
	made.item = fields[14]
	made.bananas = fields[15]
	made.input_x = fields[16]
	made.input_y = fields[17]
	made.buttons = fields[18]
	made.distance = fields[19]
	made.place = fields[20]
	made.laps_done = fields[21]
	made.finished = fields[22]
	made.respawns = fields[23]
	made.lap_start = fields[24]
	made.last_lap = fields[25]
	made.best_lap = fields[26]
	made.split_count = fields[27]
	made.off_course = fields[28]
	made.recovery_in = fields[29]
	made.wrong_way = fields[30]
	made.drafting = fields[31]
	made.shielded = fields[32]
	made.stunned = fields[33]
	made.slowed = fields[34]
	made.drift_charge = fields[35]
	made.held = fields[36]
	made.held_count = fields[37]
	made.roulette = fields[38]
	made.aura = fields[39]
	made.lives = fields[40]
	made.team = fields[41]
	made.score = fields[42]
	made.eliminated = fields[43]
	made.items_used = fields[44]
	made.hits_taken = fields[45]
	return made
