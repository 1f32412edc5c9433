@tool
extends OptionButton
## Chooses what to draw with.

signal chosen(choice: Dictionary)

const Model := preload("model.gd")

var choices: Array[Dictionary] = [Model.SCENE, Model.PROJECT, {"model": "tower"}]
var picker := EditorFileDialog.new()


func _init() -> void:
	fit_to_longest_item = false
	clip_text = true
	item_selected.connect(_use_item)
	picker.access = EditorFileDialog.ACCESS_FILESYSTEM
	picker.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	picker.add_filter("*.onnx", "Tileloom models")
	picker.file_selected.connect(use_file)
	add_child(picker)
	_show(Model.chosen())


func use_file(path: String) -> void:
	_use({"file": ProjectSettings.localize_path(path)})


func _use_item(index: int) -> void:
	if index < choices.size():
		_use(choices[index])
	else:
		_show(Model.chosen())
		picker.popup_file_dialog()


func _use(choice: Dictionary) -> void:
	Model.choose(choice)
	_show(choice)
	chosen.emit(choice)


func _show(choice: Dictionary) -> void:
	if choice not in choices:
		choices.append(choice)
	clear()
	for listed in choices:
		add_item(Model.title_of(listed))
	add_item("Choose a model file...")
	select(choices.find(choice))
