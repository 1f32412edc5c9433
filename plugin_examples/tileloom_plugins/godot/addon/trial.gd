@tool
extends RefCounted
## The variations of one map, of which the scene shows one. However many are tried, they make one undo step.

const LayerCells := preload("layer_cells.gd")
const OpenMap := preload("open_map.gd")

var map: OpenMap
var request: Dictionary  ## Asking for the same again gives more variations of the same map.
var is_committing := false

var _undo_redo: EditorUndoRedoManager
var _history: UndoRedo
var _version: int  # of the history, without this step
var _is_applied := false
var _edits := {}
var _layers := {}  # [node's path, slot] -> LayerCells, for each that a variation has changed
var _replaced := {}  # LayerCells -> the cells that the variation took the place of
var _new_nodes: Array[Node] = []


func _init(open_map: OpenMap, asked: Dictionary, undo_redo: EditorUndoRedoManager) -> void:
	map = open_map
	request = asked
	_undo_redo = undo_redo
	_history = undo_redo.get_history_undo_redo(undo_redo.get_object_history_id(map.root))
	_version = _history.get_version()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and not _is_applied:
		for node in _new_nodes:
			node.free()


## Whether its scene is being edited, and has had nothing undone but this step.
func is_current() -> bool:
	if not is_instance_valid(map.root) or map.root != EditorInterface.get_edited_scene_root():
		return false
	return _history.get_version() == _version + int(_is_applied)


func show(edits: Dictionary) -> void:
	if _is_applied:
		_remove_new_nodes()
		for layer: LayerCells in _replaced:
			layer.paint(_replaced[layer])
	for node in _new_nodes:
		node.free()
	_edits = map.as_layer_edits(edits)
	_new_nodes.assign(_edits.added.map(_node_of))

	if _is_applied:
		_apply()
		EditorInterface.mark_scene_as_unsaved()
	elif _edits.layers or _edits.added:
		is_committing = true
		_undo_redo.create_action("Draw with Tileloom", UndoRedo.MERGE_DISABLE, map.root)
		_undo_redo.add_do_method(self, "_apply")
		_undo_redo.add_undo_method(self, "_restore")
		_undo_redo.commit_action()
		is_committing = false


func _apply() -> void:
	_replaced.clear()
	for change: Dictionary in _edits.layers:
		var key := [change.node, change.slot]
		if not _layers.has(key):
			_layers[key] = LayerCells.new(map.root.get_node(change.node), change.slot)
		_replaced[_layers[key]] = _layers[key].paint(change.cells)
	for index in _new_nodes.size():
		var parent := map.root.get_node(_edits.added[index].parent)
		parent.add_child(_new_nodes[index], true)
		parent.move_child(_new_nodes[index], _edits.added[index].index)
		_new_nodes[index].owner = map.root
	_is_applied = true


func _restore() -> void:
	_remove_new_nodes()
	for layer: LayerCells in _layers.values():
		layer.restore()
	_is_applied = false


func _remove_new_nodes() -> void:
	for node in _new_nodes:
		node.get_parent().remove_child(node)


func _node_of(added: Dictionary) -> Node:
	var path := OpenMap.scratch_file("new layer.tscn")
	FileAccess.open(path, FileAccess.WRITE).store_string(added.scene)
	var node: Node = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	node.scene_file_path = ""
	if added.tile_set_of:
		node.tile_set = map.root.get_node(added.tile_set_of).tile_set
	return node
