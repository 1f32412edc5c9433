@tool
extends GridContainer
## The controls that are seldom needed. Those for conditions and counts are built from what the model offers.

const Widgets := preload("widgets.gd")

const SYMMETRIES := ["none", "left-right", "top-bottom", "both", "rotate"]
const MAX_COUNT_ROWS := 6
const MAX_SEED := (1 << 53) - 1

var problem := ""  ## What `to_params` last found wrong.
var seed_input := Widgets.line("random")
var variations := Widgets.number(1, 16, 4)
var extend_by := Widgets.number(1, 256, 8)
var minutes := Widgets.number(1, 24 * 60, 15)
var under_nodes := Widgets.list(["Keep the cells", "Redraw them"])
var connected := Widgets.list(["as in the maps", "on", "off"])
var conditions := {}  ## name -> OptionButton
var counts := {}  ## OptionButton -> LineEdit

var _offered := []
var _common_controls: int


func _init() -> void:
	columns = 2
	connected.tooltip_text = "Whether every walkable cell must be reachable."
	_add_row(Widgets.label("Seed"), seed_input)
	_add_row(Widgets.label("Variations"), variations)
	_add_row(Widgets.label("Extend by"), extend_by)
	_add_row(Widgets.label("Minutes to train"), minutes)
	_add_row(Widgets.label("Under nodes"), under_nodes)
	_add_row(Widgets.label("Connected"), connected)
	_common_controls = get_child_count()


## Takes the result of `load`. What was entered stays, unless the model offers something else.
func offer(loaded: Dictionary) -> void:
	var offered := [loaded.layered, loaded.conditions, loaded.counts]
	if offered == _offered:
		return
	_offered = offered
	for child in get_children().slice(_common_controls):
		child.free()
	conditions.clear()
	counts.clear()

	# Symmetry is a rule, so it works even with a model that has no such condition.
	var levels: Dictionary = {} if loaded.layered else {"symmetry": SYMMETRIES}
	levels.merge(loaded.conditions, true)
	for condition: String in levels:
		conditions[condition] = Widgets.list(["any"] + levels[condition])
		_add_row(Widgets.label(condition), conditions[condition])
	for row in mini(loaded.counts.size(), MAX_COUNT_ROWS):
		var tile := Widgets.list(loaded.counts)
		tile.select(row)
		counts[tile] = Widgets.line("any, 2 or 4..6")
		counts[tile].tooltip_text = "How many the whole layer has."
		_add_row(tile, counts[tile])


## The parameters of `redraw`. What is stated must hold, so defaults are left to the server.
func to_params() -> Dictionary:
	problem = ""
	var params := {"n": int(variations.value), "by": int(extend_by.value), "conditions": {}, "counts": {}}
	params.unlock = under_nodes.selected == 1
	if connected.selected > 0:
		params.connected = connected.selected == 1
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


func _add_row(left: Control, right: Control) -> void:
	for control: Control in [left, right]:
		control.size_flags_horizontal = SIZE_EXPAND_FILL
		add_child(control)
