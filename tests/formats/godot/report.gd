## Loads the scenes that jobs.json lists, and writes what Godot makes of their tile layers to report.json.
extends SceneTree


## Spares the project an import.
class Pictures extends ResourceFormatLoader:
	func _get_recognized_extensions():
		return PackedStringArray(["png", "webp"])

	func _handles_type(_type):
		return true

	func _get_resource_type(path):
		return "ImageTexture" if path.get_extension() in ["png", "webp"] else ""

	func _load(path, _original, _threads, _cache):
		if not FileAccess.file_exists(path):
			return PlaceholderTexture2D.new()
		return ImageTexture.create_from_image(Image.load_from_file(ProjectSettings.globalize_path(path)))


func _initialize():
	var pictures = Pictures.new()
	ResourceLoader.add_resource_format_loader(pictures, true)
	ResourceLoader.set_abort_on_missing_resources(false)
	await process_frame
	var report = []
	for job in JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json")):
		report.append(await examine(job))
	FileAccess.open("res://report.json", FileAccess.WRITE).store_string(JSON.stringify(report))
	ResourceLoader.remove_resource_format_loader(pictures)
	quit()


func examine(job):
	var view = SubViewport.new()
	view.transparent_bg = true
	view.canvas_item_default_texture_filter = Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	var scene = load(job.scene).instantiate()
	for camera in scene.find_children("*", "Camera2D", true, false):
		camera.enabled = false
	view.add_child(scene)

	var nodes = [scene] + scene.find_children("*", "", true, false)
	var found = {"layers": [], "blocked": []}
	for node in nodes:
		var path = str(scene.get_path_to(node))
		if node is TileMapLayer and node.get_parent() is not TileMap:
			found.layers.append(describe(node, path, node.name, []))
		elif node is TileMap:
			for slot in node.get_layers_count():
				found.layers.append(describe(node, path, node.get_layer_name(slot), [slot]))

	if job.has("points"):
		await physics_frame
		await physics_frame
		for point in job.points:
			var query = PhysicsPointQueryParameters2D.new()
			query.position = Vector2(point[0], point[1])
			found.blocked.append(not view.world_2d.direct_space_state.intersect_point(query).is_empty())
	if job.has("picture"):
		await photograph(view, scene, nodes, job)
	view.free()
	return found


func describe(node, path, layer_name, slot):
	var cells = []
	for cell in node.callv("get_used_cells", slot):
		var at = slot + [cell]
		var atlas = node.callv("get_cell_atlas_coords", at)
		var centre = node.to_global(node.map_to_local(cell))
		var tile = [node.callv("get_cell_source_id", at), atlas.x, atlas.y, node.callv("get_cell_alternative_tile", at)]
		cells.append({"at": [cell.x, cell.y], "tile": tile, "centre": [centre.x, centre.y]})
	var sources = node.tile_set.get_source_count() if node.tile_set else 0
	return {"path": path, "name": layer_name, "cells": cells, "sources": sources}


## Only the layers `job.show`, unscaled, with the centre of the first one's cell `job.cell` at the pixel `job.centre`.
func photograph(view, scene, nodes, job):
	var shown = job.show.map(func(path): return scene.get_node(path))
	for node in nodes:
		if node in shown:
			node.collision_visibility_mode = TileMapLayer.DEBUG_VISIBILITY_MODE_FORCE_HIDE
			node.material = null
		elif node is CanvasItem and shown.any(node.is_ancestor_of):
			node.material = null
			node.self_modulate.a = 0
		elif node is CanvasItem or node is CanvasLayer:
			node.hide()
	var shift = Vector2(job.centre[0], job.centre[1]) - shown[0].map_to_local(Vector2i(job.cell[0], job.cell[1]))
	view.size = Vector2i(job.size[0], job.size[1])
	view.canvas_transform = Transform2D(0, shift) * shown[0].global_transform.affine_inverse()
	await process_frame
	await RenderingServer.frame_post_draw
	view.get_texture().get_image().save_png(job.picture)
