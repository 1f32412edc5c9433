extends Node2D
## Starts on the floor that was drawn in the editor, and goes on with floors from the level pack.

const LevelPack := preload("level_pack.gd")

var _pack := LevelPack.new(preload("pack.json"))
var _floors_shown := 0


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		var index := _floors_shown % _pack.size()
		_pack.paint(index, $Floor)
		_floors_shown += 1
		$Hint.text = "Floor %d of %d in pack.json. Press Space for the next." % [index + 1, _pack.size()]
