extends Object
## Godot's paths, for a library that knows only the system's.


## The bytes of a file in res://, which an exported game keeps inside its pack. For any other path, and for a file
## that is missing, there are none: the library then opens it, or says why it cannot.
static func packed(path: String) -> PackedByteArray:
	if path.begins_with("res://") or path.begins_with("uid://"):
		return FileAccess.get_file_as_bytes(path)
	return PackedByteArray()


static func system_path(path: String) -> String:
	return ProjectSettings.globalize_path(path) if path.begins_with("user://") else path
