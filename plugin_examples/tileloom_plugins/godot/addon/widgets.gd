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
