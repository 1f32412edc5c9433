@tool
## The plain controls that the dock is made of. None is wider than the dock, however long its text.


static func button(text: String, icon: String, tooltip: String) -> Button:
	return dressed(Button.new(), text, icon, tooltip)


static func dressed(made: Button, text: String, icon: String, tooltip: String) -> Button:
	made.text = text
	made.clip_text = true
	made.icon = editor_icon(icon) if icon else null
	made.tooltip_text = tooltip
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	return made


## One of a group, which is framed while it is chosen. Its icon may be the game's art, so it is never tinted.
static func make_choice(made: Button, group: ButtonGroup) -> void:
	made.toggle_mode = true
	made.button_group = group
	var theme := EditorInterface.get_editor_theme()
	var frame := StyleBoxFlat.new()
	frame.border_color = theme.get_color("accent_color", "Editor")
	frame.bg_color = Color(frame.border_color, 0.2)
	frame.set_border_width_all(roundi(2 * EditorInterface.get_editor_scale()))
	for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
		frame.set_content_margin(side, theme.get_stylebox("normal", "Button").get_margin(side))
	for state: String in ["pressed", "hover_pressed"]:
		made.add_theme_stylebox_override(state, frame)
	for state: String in ["normal", "hover", "pressed", "hover_pressed", "focus"]:
		made.add_theme_color_override("icon_%s_color" % state, Color.WHITE)


static func editor_icon(icon: String) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons")


static func label(text: String) -> Label:
	var made := Label.new()
	made.text = text
	made.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	return made


static func list(items: Array) -> OptionButton:
	var made := OptionButton.new()
	made.fit_to_longest_item = false
	made.clip_text = true
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	for item: String in items:
		made.add_item(item)
	return made


static func line(placeholder: String) -> LineEdit:
	var made := LineEdit.new()
	made.placeholder_text = placeholder
	return made


static func number(least: int, most: int, value: int) -> SpinBox:
	var made := SpinBox.new()
	made.min_value = least
	made.max_value = most
	made.value = value
	return made


static func row(controls: Array) -> HBoxContainer:
	var made := HBoxContainer.new()
	for control: Control in controls:
		made.add_child(control)
	return made
