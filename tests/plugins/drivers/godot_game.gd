extends SceneTree
## Plays the example game, pressing Space twice. Then paints each pack in res://cases.json on its scene.
## It prints, as JSON, the cells of every layer after each.

const LevelPack := preload("res://level_pack.gd")


func _initialize() -> void:
	var game: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(game)
	await process_frame
	for _press in 2:
		var space := InputEventKey.new()
		space.keycode = KEY_SPACE
		space.pressed = true
		root.push_input(space)
	var results := {"game": _layers_of(game)}

	var cases: Dictionary = load("res://cases.json").data
	for case: String in cases:
		var scene: Node = load("res://%s.tscn" % case).instantiate()
		var pack := LevelPack.new(load("res://%s.json" % case))
		for index in pack.size():  # the last one stays
			pack.paint(index, scene.get_node(cases[case]))
		results[case] = _layers_of(scene)
		scene.free()
	print("RESULTS ", JSON.stringify(results, "", false))
	quit()


func _layers_of(scene: Node) -> Dictionary:
	var layers := {}
	for layer: TileMapLayer in scene.find_children("*", "TileMapLayer", true, false):
		layers[layer.name] = []
		for cell in layer.get_used_cells():
			var at := layer.get_cell_atlas_coords(cell)
			var tile := [layer.get_cell_source_id(cell), at.x, at.y, layer.get_cell_alternative_tile(cell)]
			layers[layer.name].append([cell.x, cell.y] + tile)
	return layers
