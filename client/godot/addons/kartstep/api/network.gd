# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepNetwork
extends RefCounted
## Times are in seconds, and counts are over the whole connection.

## Smoothed.
var round_trip: float
var round_trip_deviation: float
## The recent share of the server's datagrams that never came, from 0 to 1.
var loss_down: float
var loss_up: float
## How long before it was due the latest input arrived; negative if it was late.
var input_margin: float
var input_margin_target: float
## Ticks between datagrams; over 1 while the server is busy.
var stride: int
## Ticks that the server's latest news made it run again.
var rollback_depth: int
var deepest_rollback: int
var desyncs: int
var snapshots: int
var rollbacks: int
var inputs_due: int
## Those for which the server had to stand in.
var inputs_late: int
var datagrams_rejected: int


static func _from_fields(fields: Variant) -> KartstepNetwork:
	if fields == null:
		return null
	var made := new()
	made.round_trip = fields[0]
	made.round_trip_deviation = fields[1]
	made.loss_down = fields[2]
	made.loss_up = fields[3]
	made.input_margin = fields[4]
	made.input_margin_target = fields[5]
	made.stride = fields[6]
	made.rollback_depth = fields[7]
	made.deepest_rollback = fields[8]
	made.desyncs = fields[9]
	made.snapshots = fields[10]
	made.rollbacks = fields[11]
	made.inputs_due = fields[12]
	made.inputs_late = fields[13]
	made.datagrams_rejected = fields[14]
	return made
