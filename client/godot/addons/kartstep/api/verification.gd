# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepVerification
extends RefCounted

var verdict: Kartstep.Verdict = Kartstep.Verdict.CORRUPT
## Of the state that the inputs gave, if it is reproduced or incomplete.
var final_hash: int
## The verdict and its cause, in words.
var reason: String
## Equal for races whose times can be compared; "" if it cannot be read.
var rules_hash: String
## The key of the server that signed it, trusted or not, or "".
var signer: String
## For [code]kartstep_get_verified_kart[/code]; 0 unless its inputs were raced and held.
var kart_count: int


static func _from_fields(fields: Variant) -> KartstepVerification:
	if fields == null:
		return null
	var made := new()
	made.verdict = fields[0]
	made.final_hash = fields[1]
	made.reason = fields[2]
	made.rules_hash = fields[3]
	made.signer = fields[4]
	made.kart_count = fields[5]
	return made
