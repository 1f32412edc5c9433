@tool
extends RefCounted
## The open scene as the server takes it: a copy in a file, or for a one-layer model a description of the layer.
## Either is made once, so more variations start from the map as it was.

const TileDescription := preload("tile_description.gd")

const MOST_CELLS := 1 << 20  # describing more would hold the editor up, only for the server to refuse them

var problem := ""  ## Why the last call gave nothing.
var root := EditorInterface.get_edited_scene_root()
var title := root.scene_file_path.get_file() if root.scene_file_path else String(root.name)

var _layer: Node2D  # a TileMapLayer or a TileMap
var _layer_path: String
var _snapshot := ""
var _described: TileDescription


func _init(layer: Node2D) -> void:
	_layer = layer
	_layer_path = root.get_path_to(layer)


static func is_scene_blank() -> bool:
	var scene := EditorInterface.get_edited_scene_root()
	for node: Node in [scene] + scene.find_children("*", "Node2D"):
		if (node is TileMapLayer or node is TileMap) and node.get_used_rect().has_area():
			return false
	return true


## Inside the project, so that the server finds what a scene refers to, and where Godot imports nothing.
static func scratch_file(file: String) -> String:
	var folder := EditorInterface.get_editor_paths().get_project_settings_dir().path_join("tileloom")
	DirAccess.make_dir_recursive_absolute(folder)
	return folder.path_join(file)


## The path of a copy of the scene, unsaved edits included.
func snapshot() -> String:
	if not _snapshot:
		var path := scratch_file(title.get_basename().validate_filename() + ".tscn")
		var scene := PackedScene.new()
		var error := scene.pack(root)
		if error == OK:
			error = ResourceSaver.save(scene, path)
		if error != OK:
			problem = "Godot could not save a copy of the scene as %s: %s." % [path, error_string(error)]
		_snapshot = ProjectSettings.globalize_path(path)
	return _snapshot


## The parameters of `load`. Cells that were just erased may have been the only examples of their kind, so a fill also
## learns from the scene as it was saved.
func to_examples(with_saved: bool) -> Dictionary:
	var maps := [snapshot()]
	if with_saved and root.scene_file_path.get_extension() == "tscn":
		maps.append(ProjectSettings.globalize_path(root.scene_file_path))
	return {"maps": maps, "name": title}


## The map's part of the parameters of `redraw`. `brush` is a tile from `Marks`, or empty.
func to_params(is_layered: bool, selection: Rect2i, brush: Dictionary) -> Dictionary:
	if is_layered:
		var tiles := ["%s:%d/%d/%d" % [brush.node, brush.source, brush.at.x, brush.at.y]] if brush else []
		return {"file": snapshot(), "layer": _layer_path, "name": title, "brush": tiles}

	var used: Rect2i = _layer.get_used_rect()
	var frame := used.merge(selection) if used.has_area() and selection.has_area() else used
	if not used.has_area():
		frame = selection
	if not _layer is TileMapLayer:
		problem = "This model draws one layer, and needs a TileMapLayer instead of a TileMap."
	elif _layer.tile_set.tile_shape == TileSet.TILE_SHAPE_HEXAGON:
		problem = "%s has hexagonal tiles, with six neighbours, which Tileloom cannot draw." % _layer.name
	elif _is_staggered(_layer.tile_set):
		problem = "%s has staggered tiles, which this model would draw with the wrong neighbours." % _layer.name
	elif not frame.has_area():
		problem = "%s is empty; select the cells to draw first." % _layer.name
	elif frame.size.x * frame.size.y > MOST_CELLS:
		problem = "The layer and the selection span %dx%d cells, which is too many." % [frame.size.x, frame.size.y]
	if problem:
		return {}
	if not _described:
		_described = TileDescription.new(_layer, frame)
	var tiles := [_described.describe(brush.source, brush.at, brush.alternative)] if brush else []
	return {"described": _described.map, "origin": [frame.position.x, frame.position.y], "brush": tiles}


## A variation's edits, in the form that those of a layered model have.
func as_layer_edits(edits: Dictionary) -> Dictionary:
	if not edits.has("strokes"):
		return edits
	var cells := []
	for stroke: Dictionary in edits.strokes:
		var tile := _described.in_godots_terms(stroke.tile)
		cells.append_array(stroke.cells.map(func(cell: Array) -> Array: return cell + tile))
	return {"layers": [{"node": _layer_path, "slot": null, "cells": cells}] if cells else [], "added": []}


static func _is_staggered(tile_set: TileSet) -> bool:
	if tile_set.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC:
		return tile_set.tile_layout not in [TileSet.TILE_LAYOUT_DIAMOND_DOWN, TileSet.TILE_LAYOUT_DIAMOND_RIGHT]
	return tile_set.tile_shape == TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE
