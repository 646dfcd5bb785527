# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepExpectations
extends RefCounted
## What is asked of a replay, as by the options of [code]kartstep verify[/code].

## A kart is ranked only from a race of at most this many. Default 1.
var karts: int
## Servers' keys as text. What they signed has no budget.
var trusted_keys: PackedStringArray
## The race must have one of them. Without any, no kart is rankable.
var rules_hashes: PackedStringArray
## How many times the default work a replay may take, up to 1,000,000. Default 1.
var budget: int


static func _fields_of(value: KartstepExpectations) -> Variant:
	if value == null:
		return null
	return [
		value.karts,
		value.trusted_keys,
		value.rules_hashes,
		value.budget,
	]
