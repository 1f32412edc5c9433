@tool
extends Node
## `tileloom serve --stdio` as a child process, started by the first request. Threads do the waiting, so Godot never
## does. It uses no class of the editor.

const PROTOCOL := 1
const REINSTALL := "Run `tileloom plugin install godot` in this project, with the Python that has Tileloom."
const PATIENCE := 5.0  # seconds for the answer to a `cancel`, after which the server counts as hung
const NEWLINE := 10


class Call:
	signal reported(event: Dictionary)
	## The reply has `result` or `error`. It never comes before the caller has had the chance to await it.
	signal ended(reply: Dictionary)

	var id: int


var python := ""

var _child := {}  # pid, stdio and stderr
var _has_answered := false
var _calls := {}  # by id
var _last_id := 0
var _reader: Thread
var _writer: Thread
var _log: Thread


func _exit_tree() -> void:
	stop()


func send(method: String, params: Dictionary) -> Call:
	var sent := Call.new()
	_last_id += 1
	sent.id = _last_id
	_calls[sent.id] = sent
	var problem := "" if _child else _start()
	if problem:
		_end.call_deferred(sent.id, _failure("runtime", problem))
		return sent
	var line := JSON.stringify({"id": sent.id, "protocol": PROTOCOL, "method": method, "params": params})
	var earlier := _writer
	_writer = Thread.new()
	_writer.start(_write.bind(_child.stdio, line, earlier))
	return sent


## The call ends at once, with an error of the kind "cancelled".
func cancel(sent: Call) -> void:
	if not sent or not _calls.has(sent.id):
		return
	if _child:
		var request := send("cancel", {"id": sent.id})
		if _has_answered:  # or else it may still be starting
			get_tree().create_timer(PATIENCE).timeout.connect(_stop_if_unanswered.bind(request.id))
	_end(sent.id, _failure("cancelled", "Cancelled."))


## Returns the last line that the server logged.
func stop() -> String:
	if not _child:
		return ""
	if OS.is_process_running(_child.pid):
		OS.kill(_child.pid)
	_writer.wait_to_finish()
	_reader.wait_to_finish()
	_child = {}
	_writer = null
	return _log.wait_to_finish()


## Returns what went wrong, or an empty string.
func _start() -> String:
	if not python:
		return "The Tileloom runtime is not set up. " + REINSTALL
	if FileAccess.file_exists(python):
		# -P keeps a folder named tileloom in the project from being imported.
		_child = OS.execute_with_pipe(python, ["-P", "-X", "utf8", "-m", "tileloom", "serve", "--stdio"])
	if not _child:
		return "The Tileloom runtime is missing: %s did not start. %s" % [python, REINSTALL]
	_has_answered = false
	_log = Thread.new()
	_log.start(_last_line.bind(_child.stderr))
	_reader = Thread.new()
	_reader.start(_read.bind(_child.stdio, _child.pid))
	return ""


static func _write(pipe: FileAccess, line: String, earlier: Thread) -> void:
	if earlier:
		earlier.wait_to_finish()
	pipe.store_buffer((line + "\n").to_utf8_buffer())


func _read(pipe: FileAccess, pid: int) -> void:
	var unread := PackedByteArray()
	var chunk := pipe.get_buffer(1 << 16)  # `get_line` would ask the system for each byte
	while chunk:
		unread.append_array(chunk)
		while unread.has(NEWLINE):
			var end := unread.find(NEWLINE)
			var line := unread.slice(0, end).get_string_from_utf8()
			unread = unread.slice(end + 1)
			if line.begins_with("{"):
				_receive.call_deferred(JSON.parse_string(line))
		chunk = pipe.get_buffer(1 << 16)
	_report_exit.call_deferred(pid)


static func _last_line(pipe: FileAccess) -> String:
	var last := ""
	while pipe.get_error() == OK:
		var line := pipe.get_line().strip_edges()
		last = line if line else last
	return last


func _receive(message: Dictionary) -> void:
	_has_answered = true
	if message.id == null:  # the server could not read a request, and so cannot tell which
		_end_all(message)
	elif message.has("result") or message.has("error"):
		_end(int(message.id), message)
	elif _calls.has(int(message.id)):
		_calls[int(message.id)].reported.emit(message)


func _end(id: int, reply: Dictionary) -> void:
	var sent: Call = _calls.get(id)
	if sent:
		_calls.erase(id)
		sent.ended.emit(reply)


func _end_all(reply: Dictionary) -> void:
	for id: int in _calls.keys():
		_end(id, reply)


func _stop_if_unanswered(id: int) -> void:
	if _calls.has(id):
		_report_exit(_child.pid)


func _report_exit(pid: int) -> void:
	if _child.get("pid") != pid:
		return
	var last_words := stop()
	var detail := " (%s)" % last_words if last_words else ""
	if _has_answered:
		_end_all(_failure("runtime", "The Tileloom server stopped%s. Try again to restart it." % detail))
	else:
		_end_all(_failure("runtime", "The Tileloom runtime did not start%s. %s" % [detail, REINSTALL]))


static func _failure(kind: String, message: String) -> Dictionary:
	return {"error": {"kind": kind, "message": message}}
