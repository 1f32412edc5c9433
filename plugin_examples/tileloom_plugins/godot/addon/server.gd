@tool
extends Node
## `tileloom serve --stdio` as a child process. Threads do the waiting, so the editor never does.

signal _answered(reply: Dictionary)

const PROTOCOL := 1
const REINSTALL := "Run `tileloom plugin install godot` in this project, with the Python that has Tileloom."

var _child := {}  # pid, stdio and stderr
var _greeted := false
var _cancelled := false
var _last_id := 0
var _exchange: Thread
var _log: Thread


func _exit_tree() -> void:
	stop()


func is_running() -> bool:
	return _greeted


## Returns the reply to the handshake.
func start(python: String, model_file: String) -> Dictionary:
	stop()
	if not python:
		return _failure("The Tileloom runtime is not set up. " + REINSTALL)
	# -P keeps a folder named tileloom in the project from being imported.
	var arguments := PackedStringArray(["-P", "-X", "utf8", "-m", "tileloom", "serve", "--stdio"])
	if model_file:
		arguments.append("--model=" + model_file)
	if FileAccess.file_exists(python):
		_child = OS.execute_with_pipe(python, arguments)
	if not _child:
		return _failure("The Tileloom runtime is missing: %s did not start. %s" % [python, REINSTALL])
	_log = Thread.new()
	_log.start(_last_line.bind(_child.stderr))
	var reply: Dictionary = await request("hello", {})
	_greeted = reply.has("result")
	return reply


## Returns the protocol's reply, which has `result` or `error`.
func request(method: String, params: Dictionary) -> Dictionary:
	_last_id += 1
	_cancelled = false
	_exchange = Thread.new()
	_exchange.start(_ask.bind(_child.stdio, {"id": _last_id, "protocol": PROTOCOL, "method": method, "params": params}))
	var reply: Dictionary = await _answered
	_exchange.wait_to_finish()
	if reply and not _cancelled:
		return reply
	var greeted := _greeted
	var last_words := stop()
	return _failure("Cancelled." if _cancelled else _cause_of_exit(last_words, greeted))


## Ends the request by ending the server, which works even if it hangs.
func cancel() -> void:
	_cancelled = true
	_kill()


## Returns the last line that the server logged.
func stop() -> String:
	if not _child:
		return ""
	_kill()
	if _exchange and _exchange.is_started():
		_exchange.wait_to_finish()
	_child.stdio.close()
	var last_words: String = _log.wait_to_finish()
	_child = {}
	_greeted = false
	return last_words


func _kill() -> void:
	if _child.has("pid") and OS.is_process_running(_child.pid):
		OS.kill(_child.pid)
	_child.erase("pid")  # the number may go to another process now


func _ask(pipe: FileAccess, message: Dictionary) -> void:
	var reply := {}  # stays empty if the server has gone
	pipe.store_line(JSON.stringify(message))
	while not reply:
		var line := pipe.get_line()
		if pipe.get_error() != OK:
			break
		if line.begins_with("{"):
			reply = JSON.parse_string(line)
	_answered.emit.call_deferred(reply)


static func _last_line(pipe: FileAccess) -> String:
	var last := ""
	while pipe.get_error() == OK:
		var line := pipe.get_line().strip_edges()
		last = line if line else last
	return last


static func _cause_of_exit(last_words: String, greeted: bool) -> String:
	if last_words.begins_with("error: "):
		return last_words.trim_prefix("error: ")
	var detail := " (%s)" % last_words if last_words else ""
	if greeted:
		return "The Tileloom server stopped%s. Draw again to restart it." % detail
	return "The Tileloom runtime did not start%s. %s" % [detail, REINSTALL]


static func _failure(message: String) -> Dictionary:
	return {"error": {"message": message}}
