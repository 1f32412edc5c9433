@tool
extends ScrollContainer
## The Tileloom dock: what to draw with, the marking tools, the things to ask for, and the variations.

signal tool_chosen(tool: String)
signal draw_requested(task: Dictionary)
signal variation_chosen(variation: Dictionary)

const Marks := preload("marks.gd")
const ModelList := preload("model_list.gd")
const Options := preload("options.gd")
const Training := preload("training.gd")
const Widgets := preload("widgets.gd")

const KEY := KEY_F4
const SIDES: Array[String] = ["left", "right", "top", "bottom"]
const AMOUNTS := {"Any amount": null, "More of it": "more", "Less of it": "less", "None of it": "none"}
const MOVEMENTS := {
	"Movement: usual": null,
	"Movement: walk": "walk",
	"Movement: also diagonally": "walk8",
	"Movement: run and jump": "platformer",
	"Movement: climb ladders": "ladders",
}

var busy := false
var failed := false
var models := ModelList.new()
var tools := {
	"select": Widgets.button("Select", "RegionEdit", "Drag the rectangle to redraw. A right click clears it."),
	"lock": Widgets.button("Lock", "Lock", "Drag rectangles that must not change. A right click on one removes it."),
	"start": Widgets.button("Start", "Marker2D", "Click where a way must start. A right click clears both ends."),
	"goal": Widgets.button("Goal", "Pin", "Click where that way must lead. A right click clears both ends."),
	"pick": Widgets.button("Pick Tile", "ColorPick", "Click a tile of the selected layer. A right click drops it."),
}
var movement := Widgets.list(MOVEMENTS.keys())
var amount := Widgets.list(AMOUNTS.keys())
var redraw := Widgets.button("Redraw", "Paint", "Redraw the selection, on all layers.")
var fill := Widgets.button("Fill Empty", "Bucket", "Draw the empty cells of the selection, or of the whole map.")
var sketch := Widgets.button("Finish Sketch", "Edit", "Make a whole map of a few rough strokes, like your other scenes.")
var extend: MenuButton = Widgets.dressed(MenuButton.new(), "Extend", "ToolScale", "Add new cells at one side.")
var cancel := Widgets.button("Cancel", "Stop", "Stop drawing.")
var pictures := GridContainer.new()
var status := Label.new()
var more := Widgets.button("More Options", "GuiTreeArrowRight", "")
var options := Options.new()
var training := Training.new()

var _shown_variation := ButtonGroup.new()


func _init() -> void:
	name = "Tileloom"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED  # a tile named "Door" is not the editor's word
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	_set_up_tools()
	_set_up_tasks()
	pictures.columns = 2
	status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	more.flat = true
	more.alignment = HORIZONTAL_ALIGNMENT_LEFT
	more.pressed.connect(_fold_or_unfold)
	options.hide()
	training.accepted.connect(models.use_file)

	var column := VBoxContainer.new()
	column.size_flags_horizontal = SIZE_EXPAND_FILL
	column.custom_minimum_size.x = 250 * EditorInterface.get_editor_scale()
	add_child(column)
	column.add_child(models)
	for controls: Array in [[tools.select, tools.lock], [tools.start, tools.goal], [movement], [tools.pick, amount]]:
		column.add_child(Widgets.row(controls))
	for control: Control in [HSeparator.new(), Widgets.row([redraw, cancel]), Widgets.row([fill, extend]), sketch]:
		column.add_child(control)
	for control: Control in [pictures, status, HSeparator.new(), training, more, options]:
		column.add_child(control)


func show_marks(marks: Marks) -> void:
	var area := "%dx%d" % [marks.selection.size.x, marks.selection.size.y] if marks.selection.has_area() else "All"
	redraw.text = "Redraw %s (%s)" % [area, OS.get_keycode_string(KEY)]
	tools.pick.icon = marks.brush.picture if marks.brush else Widgets.editor_icon("ColorPick")
	amount.disabled = marks.brush.is_empty()
	movement.get_parent().visible = not marks.ends.is_empty()


## A preset's name, or null.
func chosen_movement() -> Variant:
	return MOVEMENTS[movement.text]


## more, less or none, and otherwise null.
func chosen_amount() -> Variant:
	return null if amount.disabled else AMOUNTS[amount.text]


## The first is shown as chosen.
func add_variation(variation: Dictionary) -> void:
	var image := Image.new()
	image.load_png_from_buffer(Marshalls.base64_to_raw(variation.picture))
	var picture := Widgets.button("", "", variation.message)
	picture.icon = ImageTexture.create_from_image(image)
	picture.expand_icon = true
	picture.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	picture.custom_minimum_size.y = 112 * EditorInterface.get_editor_scale()
	Widgets.make_choice(picture, _shown_variation)
	picture.button_pressed = pictures.get_child_count() == 0
	picture.pressed.connect(variation_chosen.emit.bind(variation))
	pictures.add_child(picture)


func clear_variations() -> void:
	for picture in pictures.get_children():
		pictures.remove_child(picture)
		picture.queue_free()


func set_busy(is_busy: bool) -> void:
	busy = is_busy
	cancel.visible = busy


func say(message: String) -> void:
	failed = false
	status.text = message
	status.remove_theme_color_override("font_color")


func fail(message: String) -> void:
	failed = true
	var starts_with_word := message.get_slice(" ", 0).is_valid_identifier()  # and not with a file's name
	status.text = message.left(1).to_upper() + message.substr(1) if starts_with_word else message
	status.add_theme_color_override("font_color", get_theme_color("error_color", "Editor"))


func _set_up_tools() -> void:
	var group := ButtonGroup.new()
	group.allow_unpress = true
	for tool: Button in tools.values():
		Widgets.make_choice(tool, group)
		tool.toggled.connect(func(_on: bool) -> void: _choose_tool(group.get_pressed_button()))
	tools.pick.add_theme_constant_override("icon_max_width", roundi(20 * EditorInterface.get_editor_scale()))


func _set_up_tasks() -> void:
	redraw.size_flags_stretch_ratio = 2
	redraw.pressed.connect(draw_requested.emit.bind({"task": "redraw"}))
	fill.pressed.connect(draw_requested.emit.bind({"task": "fill"}))
	sketch.pressed.connect(draw_requested.emit.bind({"task": "sketch"}))
	extend.flat = false
	extend.theme_type_variation = "Button"
	for side in SIDES:
		extend.get_popup().add_item("At the " + side)
	extend.get_popup().index_pressed.connect(_extend)
	cancel.hide()


func _choose_tool(pressed: BaseButton) -> void:
	tool_chosen.emit(tools.find_key(pressed) if pressed else "")


func _extend(side: int) -> void:
	draw_requested.emit({"task": "extend", "side": SIDES[side]})


func _fold_or_unfold() -> void:
	options.visible = not options.visible
	more.icon = Widgets.editor_icon("GuiTreeArrowDown" if options.visible else "GuiTreeArrowRight")
