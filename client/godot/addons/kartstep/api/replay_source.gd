# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepReplaySource
extends RefCounted
## A .ksr file: either a path or its bytes. Its track is the one that it embeds, a built-in one,
## [code]track[/code], or HASH.kstrack beside the path.

const _Files := preload("../files.gd")

var bytes: PackedByteArray
var path: String
var track: KartstepTrack
var expected: KartstepExpectations


static func _fields_of(value: KartstepReplaySource) -> Variant:
	if value == null:
		return null
	var packed := _Files.packed(value.path) if value.bytes.is_empty() else PackedByteArray()
	return [
		value.bytes if packed.is_empty() else packed,
		_Files.system_path(value.path) if packed.is_empty() else "",
		value.track,
		KartstepExpectations._fields_of(value.expected),
	]
