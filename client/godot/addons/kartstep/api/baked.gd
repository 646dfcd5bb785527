# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepBaked
extends RefCounted
## A .ksgame or .ksvehicle file, as the [code]kartstep[/code] command bakes it: either a path or its
## bytes.

const _Files := preload("../files.gd")

var bytes: PackedByteArray
var path: String
## What to call it.
var name: String


static func _fields_of(value: KartstepBaked) -> Variant:
	if value == null:
		return null
	var packed := _Files.packed(value.path) if value.bytes.is_empty() else PackedByteArray()
	return [
		value.bytes if packed.is_empty() else packed,
		_Files.system_path(value.path) if packed.is_empty() else "",
		value.name,
	]
