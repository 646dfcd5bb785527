# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepCupStanding
extends RefCounted
## A kart's or a team's line in a cup's standings.

## In the latest race to be scored; -1 for a team.
var kart: int
## These two are as in [code]KartstepKart[/code], and "" for a team.
var name: String
var player_id: String
## Its [code]KartstepMember.id[/code]; 0 for a bot or a team.
var member: int
## From 1, or 0.
var team: int
var points: int
## In that race.
var points_gained: int
## 1 for a kart of this session's.
var local: bool


static func _from_fields(fields: Variant) -> KartstepCupStanding:
	if fields == null:
		return null
	var made := new()
	made.kart = fields[0]
	made.name = fields[1]
	made.player_id = fields[2]
	made.member = fields[3]
	made.team = fields[4]
	made.points = fields[5]
	made.points_gained = fields[6]
	made.local = fields[7]
	return made
