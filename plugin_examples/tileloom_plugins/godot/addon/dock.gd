@tool
extends VBoxContainer
## The Tileloom dock: the model, its options, the buttons and the last message.

signal model_chosen(file: String, title: String)
signal draw_requested(fill: bool)

const Model := preload("model.gd")
const Options := preload("options.gd")

var busy := false
var failed := false
var titles := OptionButton.new()
var file := LineEdit.new()
var options := Options.new()
var status := Label.new()
var reload := _button("", "Reload", "Load the model again.")
var browse := _button("", "Load", "Choose a file from tileloom export.")
var select := _button("Select", "ToolSelect", "Drag a rectangle on the layer. A right click clears it.")
var redraw := _button("Redraw", "Paint", "Redraw the selected rectangle.")
var fill := _button("Fill Layer", "Bucket", "Redraw the whole rectangle that the layer uses.")
var cancel := _button("Cancel", "Stop", "Stop drawing, and leave the layer as it is.")

var _picker := EditorFileDialog.new()


func _init() -> void:
	name = "Tileloom"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED  # a tile named "Door" is not the editor's word
	titles.fit_to_longest_item = false
	titles.clip_text = true
	titles.item_selected.connect(func(index: int) -> void: model_chosen.emit(file.text, titles.get_item_text(index)))
	reload.pressed.connect(func() -> void: model_chosen.emit(file.text, titles.text))
	_add_row([titles, reload])
	file.placeholder_text = "Your own model (.onnx)"
	file.clear_button_enabled = true
	file.text_submitted.connect(_use_file)
	file.text_changed.connect(_use_bundled_if_cleared)
	browse.pressed.connect(_picker.popup_file_dialog)
	_add_row([file, browse])
	_picker.access = EditorFileDialog.ACCESS_FILESYSTEM
	_picker.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	_picker.add_filter("*.onnx", "Tileloom models")
	_picker.file_selected.connect(_use_file)
	add_child(_picker)

	var scroll := ScrollContainer.new()
	scroll.size_flags_vertical = SIZE_EXPAND_FILL
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	scroll.add_child(options)
	add_child(scroll)

	select.toggle_mode = true
	redraw.clip_text = false
	redraw.pressed.connect(draw_requested.emit.bind(false))
	fill.pressed.connect(draw_requested.emit.bind(true))
	_add_row([select, redraw])
	_add_row([fill, cancel])
	status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	status.custom_minimum_size = Vector2(240, 52) * EditorInterface.get_editor_scale()
	add_child(status)


func show_model(model: Model) -> void:
	file.text = model.file
	titles.clear()
	for title in model.titles:
		titles.add_item(title)
	titles.select(model.titles.find(model.title))
	if model.description:
		options.build(model.description)


func show_selection(selection: Rect2i) -> void:
	redraw.text = "Redraw %dx%d" % [selection.size.x, selection.size.y] if selection.has_area() else "Redraw"


func begin(message: String) -> void:
	_show(message, true, false)


func finish(message: String) -> void:
	_show(message, false, false)


func fail(message: String) -> void:
	_show(message, false, true)


func _show(message: String, is_busy: bool, has_failed: bool) -> void:
	busy = is_busy
	failed = has_failed
	status.text = message
	status.remove_theme_color_override("font_color")
	if failed:
		status.add_theme_color_override("font_color", get_theme_color("error_color", "Editor"))
	for button: Button in [titles, reload, browse, redraw, fill]:
		button.disabled = busy
	file.editable = not busy
	cancel.disabled = not busy


func _use_file(path: String) -> void:
	model_chosen.emit(path.strip_edges(), "")


func _use_bundled_if_cleared(text: String) -> void:
	if not text:
		_use_file("")


func _add_row(controls: Array[Control]) -> void:
	var row := HBoxContainer.new()
	for control in controls:
		control.size_flags_horizontal = SIZE_FILL if control in [reload, browse] else SIZE_EXPAND_FILL
		row.add_child(control)
	add_child(row)


static func _button(text: String, icon: String, tooltip: String) -> Button:
	var button := Button.new()
	button.text = text
	button.clip_text = true
	button.icon = EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons")
	button.tooltip_text = tooltip
	return button
