## Has a body with the platformer preset's physics follow each route of jobs.json, and writes where it ended.
##
## For each leg it tries a few ways of pressing the keys. Those that worked are then played from the start in one go.
extends SceneTree

const CELL := 32.0
const JUMP_HEIGHT := 4.3 * CELL  # a jump needs a little room to get onto a ledge of 4
const FLIGHT := 0.8  # seconds
const GRAVITY := 8.0 * JUMP_HEIGHT / (FLIGHT * FLIGHT)
const JUMP_SPEED := GRAVITY * FLIGHT / 2.0
const RUN_SPEED := 5.0 * CELL / FLIGHT
const FRAME := 1.0 / 60.0
const SIZE := Vector2(0.6, 0.9) * CELL

var body := CharacterBody2D.new()


func _initialize() -> void:
	Engine.physics_ticks_per_second = roundi(1.0 / FRAME)
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = SIZE
	shape.position.y = -SIZE.y / 2.0
	body.add_child(shape)
	body.floor_max_angle = deg_to_rad(50.0)
	body.collision_mask = 0xFFFFFFFF
	root.add_child(body)
	var ends := []
	for job: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json")):
		var level: Node = load(job.scene).instantiate()
		root.add_child(level)
		for frame in 3:
			await physics_frame
		var route: Array[Vector2i] = []
		for cell: Array in job.route:
			route.append(Vector2i(cell[0], cell[1]))
		var keys := find_keys(route, job.rests)
		begin(route[0])
		keys.map(press)
		ends.append([body.position.x / CELL, body.position.y / CELL, body.is_on_floor()])
		level.free()
	FileAccess.open("res://report.json", FileAccess.WRITE).store_string(JSON.stringify(ends))
	quit()


## One frame: `keys.x` is from -1 to 1, and `keys.y` is 1 while jump is held. Letting go cuts a jump short.
func press(keys: Vector2) -> void:
	body.velocity.x = keys.x * RUN_SPEED
	if keys.y > 0 and body.is_on_floor():
		body.velocity.y = -JUMP_SPEED
	elif keys.y == 0 and body.velocity.y < 0:
		body.velocity.y = 0
	body.velocity.y = minf(body.velocity.y + GRAVITY * FRAME, JUMP_SPEED)
	body.move_and_slide()


func begin(cell: Vector2i) -> void:
	put(Vector2(cell.x + 0.5, cell.y + 0.95) * CELL)


func put(place: Vector2) -> void:
	body.position = place
	body.velocity = Vector2.ZERO
	for frame in 20:
		press(Vector2.ZERO)


func find_keys(route: Array[Vector2i], rests: Array) -> Array[Vector2]:
	var keys: Array[Vector2] = []
	begin(route[0])
	var here := 0
	while here < len(rests) - 1:
		var place := body.position
		var pressed: Array[Vector2] = []
		var next := here
		while pressed.is_empty() and next < mini(here + 3, len(rests) - 1):  # a jump may pass over a footing
			next += 1
			pressed = find_leg(route.slice(rests[here], rests[next] + 1), place)
		if pressed.is_empty():
			break
		keys.append_array(pressed)
		here = next
	return keys


func find_leg(leg: Array[Vector2i], place: Vector2) -> Array[Vector2]:
	for take_off: float in [0.0, 0.4, -0.4, 0.75, -0.75]:
		for extra_height: float in [0.05, 0.6, 1.5]:
			for lead: float in [0.0, 0.7, 1.5, 4.0]:
				put(place)
				var keys := try_leg(leg, take_off, extra_height, lead)
				if is_at(leg[-1]):
					return keys
	return []


## It runs to `take_off`, jumps if the leg rises, and steers for each column once it is within `lead` of its row.
func try_leg(leg: Array[Vector2i], take_off: float, extra_height: float, lead: float) -> Array[Vector2]:
	var keys: Array[Vector2] = []
	for frame in 16:
		keys.append(Vector2(steering(leg[0].x + 0.5 + take_off), 0))
		press(keys[-1])
	var top: int = leg.map(func(cell: Vector2i) -> int: return cell.y).min()
	var is_held := top < leg[0].y or len(leg) > 2 and leg[1].y == leg[2].y
	var next := 1
	for frame in 240:
		var feet := body.position / CELL
		is_held = is_held and feet.y > top + 1 - extra_height and (frame == 0 or body.velocity.y < 0)
		while next < len(leg) - 1 and has_passed(leg[next], leg[next] - leg[next - 1], feet, lead):
			next += 1
		keys.append(Vector2(steering(leg[next].x + 0.5), int(is_held)))
		press(keys[-1])
		if body.is_on_floor() and keys[-1].length() < 0.01:
			break
	return keys


func has_passed(cell: Vector2i, step: Vector2i, feet: Vector2, lead: float) -> bool:
	if step.x != 0:
		return (feet.x - cell.x - 0.5) * step.x > -0.2
	return (feet.y - cell.y - 1.0) * step.y > -lead - (0.9 if step.y > 0 else 0.0)


func steering(x: float) -> float:
	return clampf((x * CELL - body.position.x) / (RUN_SPEED * FRAME), -1, 1)


## On a slope, the feet are up to a cell lower than on a block.
func is_at(cell: Vector2i) -> bool:
	var feet := body.position / CELL
	return body.is_on_floor() and absf(feet.x - cell.x - 0.5) < 0.1 and absf(feet.y - cell.y - 1.45) < 0.6
