@tool
extends GridContainer
## The controls for conditions, counts and the seed, built from the model's description.

const SYMMETRIES := ["none", "left-right", "top-bottom", "both", "rotate"]
const MAX_COUNT_ROWS := 6
const MAX_SEED := (1 << 53) - 1

var problem := ""  ## What `to_params` last found wrong.
var conditions := {}  ## name -> OptionButton
var counts := {}  ## OptionButton -> LineEdit
var seed_input: LineEdit
var connected: CheckBox

var _description := {}


func _init() -> void:
	columns = 2
	size_flags_horizontal = SIZE_EXPAND_FILL


## What was entered stays, unless the model is another one.
func build(description: Dictionary) -> void:
	if description == _description:
		return
	_description = description
	for child in get_children():
		child.free()
	conditions.clear()
	counts.clear()

	_add_row(_label("Conditions", "HeaderSmall"), Control.new())
	# Symmetry is a rule, so it works even with a model that has no such condition.
	var levels := {"symmetry": SYMMETRIES}.merged(description.conditions, true)
	for condition: String in levels:
		conditions[condition] = _list(["any"] + levels[condition], 0)
		_add_row(_label(condition), conditions[condition])
	_add_counts(description.tileset.tiles)
	seed_input = _input_line("random")
	_add_row(_label("Seed"), seed_input)
	connected = CheckBox.new()
	connected.text = "On"
	connected.tooltip_text = "Every walkable cell can be reached."
	connected.button_pressed = description.defaults.connected
	_add_row(_label("Connected"), connected)


## The parameters of `generate`. What is stated must hold, so defaults are left to the server.
func to_params() -> Dictionary:
	problem = ""
	var params := {"conditions": {}, "counts": {}}
	if connected.button_pressed != _description.defaults.connected:
		params.connected = connected.button_pressed
	for condition: String in conditions:
		if conditions[condition].selected > 0:
			params.conditions[condition] = conditions[condition].text
	for tile: OptionButton in counts:
		var count: String = counts[tile].text.strip_edges()
		if count and params.counts.has(tile.text):
			problem = '"%s" has two counts; clear one.' % tile.text
		elif count:
			params.counts[tile.text] = _parse_count(tile.text, count)
	var seed_text := seed_input.text.strip_edges()
	if not RegEx.create_from_string(r"^\d{0,16}$").search(seed_text) or seed_text.to_int() > MAX_SEED:
		problem = "The seed must be a whole number from 0 to %d, or empty." % MAX_SEED
	elif seed_text:
		params.seed = seed_text.to_int()
	return params


func _parse_count(tile: String, text: String) -> Variant:
	var parts := RegEx.create_from_string(r"^(\d{1,9})$|^(\d{0,9})\s*\.\.\s*(\d{0,9})$").search(text)
	if not parts:
		problem = 'The count of "%s" must look like 2, 4..6, 3.. or ..5, not "%s".' % [tile, text]
		return null
	var numbers := []
	for group: int in [1, 2, 3]:
		numbers.append(parts.get_string(group).to_int() if parts.get_string(group) else null)
	return numbers.slice(1) if numbers[0] == null else numbers[0]


func _add_counts(tiles: Array) -> void:
	_add_row(_label("Counts", "HeaderSmall"), _label("whole layer"))
	var names := tiles.map(func(tile: Dictionary) -> String: return tile.name)
	var things := tiles.filter(func(tile: Dictionary) -> bool: return tile.density or tile.role not in ["floor", "wall"])
	var others := tiles.filter(func(tile: Dictionary) -> bool: return tile not in things)
	for tile: Dictionary in (things + others).slice(0, mini(things.size() + 1, MAX_COUNT_ROWS)):
		var list := _list(names, names.find(tile.name))
		counts[list] = _input_line("any, 2 or 4..6")
		_add_row(list, counts[list])


func _add_row(left: Control, right: Control) -> void:
	for control: Control in [left, right]:
		control.size_flags_horizontal = SIZE_EXPAND_FILL
		add_child(control)


static func _label(text: String, style := "") -> Label:
	var label := Label.new()
	label.text = text
	label.theme_type_variation = style
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	return label


static func _list(items: Array, selected: int) -> OptionButton:
	var list := OptionButton.new()
	list.fit_to_longest_item = false
	list.clip_text = true
	for item: String in items:
		list.add_item(item)
	list.select(selected)
	return list


static func _input_line(placeholder: String) -> LineEdit:
	var line := LineEdit.new()
	line.placeholder_text = placeholder
	return line
