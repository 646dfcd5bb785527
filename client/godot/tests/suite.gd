extends SceneTree
## What the tests share. Godot goes on after a script's error, and exits with 0, so errors are caught here.


class Errors:
	extends Logger

	var messages := PackedStringArray()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		messages.append(code + rationale)


var _errors := Errors.new()


## Runs each method whose name starts with "test_".
func _initialize() -> void:
	OS.add_logger(_errors)
	await process_frame
	var count := 0
	for method: Dictionary in get_method_list():
		var test: String = method.name
		if test.begins_with("test_"):
			print(test)
			await call(test)
			count += 1
			# A test may end inside a signal of a node that is freed here.
			await process_frame
			for child: Node in root.get_children():
				child.free()
	OS.remove_logger(_errors)
	for message: String in _errors.messages:
		print("FAILED: ", message)
	if count > 0 and _errors.messages.is_empty():
		print("all passed")
	quit()


func expect(holds: bool, what: String) -> void:
	if not holds:
		push_error("expected: " + what)


func expect_equal(found: Variant, wanted: Variant) -> void:
	expect(found == wanted, "%s, not %s" % [wanted, found])


## The call that gave [param result] must have failed, and printed and kept an error with [param words] in it.
func expect_error(result: Variant, words: String) -> void:
	var message := Kartstep.last_error()
	var was_printed := not _errors.messages.is_empty() and _errors.messages[-1] == message
	if was_printed:
		_errors.messages.remove_at(_errors.messages.size() - 1)
	var has_failed: bool = result == null or is_same(result, false) or (result is int and result < 0)
	expect(has_failed and was_printed and words in message, "an error with '%s', not '%s'" % [words, message])


## For calls that may fail.
func ignoring_errors(body: Callable) -> void:
	Engine.print_error_messages = false
	body.call()
	Engine.print_error_messages = true


func add(node: Node) -> Node:
	root.add_child(node)
	return node


func hex(value: int) -> String:
	return String.num_uint64(value, 16).lpad(16, "0")
