extends "suite.gd"
## Compiles every script. Run it with lint.cfg as the project's override.cfg.


func test_every_script_compiles() -> void:
	var folders: Array[String] = ["res://"]
	while not folders.is_empty():
		var folder: String = folders.pop_back()
		for inner: String in DirAccess.get_directories_at(folder):
			folders.append(folder.path_join(inner))
		for file: String in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				expect(load(folder.path_join(file)) != null, file + " loads")
