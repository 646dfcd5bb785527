@tool
class_name KartstepFileLoader
extends ResourceFormatLoader
## Makes baked files and replays count as resources, because an export leaves other files out. Godot finds this
## class by itself. Give the addon such a file's path: the resource is empty.


func _get_recognized_extensions() -> PackedStringArray:
	return ["kstrack", "ksgame", "ksvehicle", "ksr"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension().to_lower() in _get_recognized_extensions() else ""


func _load(_path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	return Resource.new()
