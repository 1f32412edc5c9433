extends SceneTree
## Plays the example game: presses Space twice, and prints the names of the tiles that it then shows.


func _initialize() -> void:
	var game: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(game)
	await process_frame
	for _press in 2:
		var space := InputEventKey.new()
		space.keycode = KEY_SPACE
		space.pressed = true
		root.push_input(space)
	var layer: TileMapLayer = game.get_node("Floor")
	var rows := []
	for y in layer.get_used_rect().size.y:
		rows.append([])
		for x in layer.get_used_rect().size.x:
			rows[y].append(layer.get_cell_tile_data(Vector2i(x, y)).get_custom_data("tileloom"))
	print("FLOOR ", JSON.stringify(rows))
	quit()
