@tool
extends RefCounted
## What the designer has marked on one grid of a scene, in its layers' cells.

var selection := Rect2i()
var locked: Array[Rect2i] = []
var ends := {}  ## "start" and "goal" -> Vector2i
var brush := {}  ## A tile: its layer's `node` path, `source`, `at`, `alternative` and `picture`.
var route := []  ## Of the variation that is shown: each [x, y].


## The parameters of `redraw`, but for the brush.
func to_params() -> Dictionary:
	var params := {"selection": [as_list(selection)] if selection.has_area() else [], "locked": locked.map(as_list)}
	for end: String in ends:
		params[end] = [ends[end].x, ends[end].y]
	return params


static func as_list(rect: Rect2i) -> Array:
	return [rect.position.x, rect.position.y, rect.size.x, rect.size.y]
