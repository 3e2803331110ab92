extends SceneTree
# Times ticks of physics for pool.py, in microseconds. The scenes take turns, so that a busy machine slows them alike.

const BODIES = 20
const TICKS = 600


class Clock extends Node:
	var at = 0

	func _physics_process(_delta):
		at = Time.get_ticks_usec()


func _initialize():
	var rounds = []
	for turn in 11:
		var times = {empty = await measure(0, 0, false), flying = await measure(0, BODIES, false)}
		times.landing = await measure(0, BODIES, true)
		for width in [2000, 20000]:
			times["splashing %d" % width] = await measure(width, BODIES, true)
		times["floating 2000"] = await measure(2000, BODIES, false)
		times["still 2000"] = await measure(2000, 0, false)
		rounds.append(times)
	print("@", JSON.stringify(rounds))
	var mask = load("res://stream/shore.png").get_image()
	mask.convert(Image.FORMAT_R8)
	var start = Time.get_ticks_usec()
	load("res://stream/stream_shore.gd").bake(mask, mask.get_size(), 1)
	print("@", (Time.get_ticks_usec() - start) / 1e6)
	quit()


# The whole tick, and the part of it between two nodes that run before and after the pool.
# With no width there is no pool: the crates fly or, if one is thrown up twice a second, lie on the ground.
func measure(width, count, is_splashing):
	var level = Node2D.new()
	var before = Clock.new()
	var after = Clock.new()
	level.add_child(before)
	if width:
		var pool = load("res://pool/pool.tscn").instantiate()
		pool.size = Vector2(width, 400)
		level.add_child(pool)
	level.add_child(after)
	var crates = []
	for index in count:
		var crate = RigidBody2D.new()
		crate.add_child(CollisionShape2D.new())
		crate.get_child(0).shape = RectangleShape2D.new()
		crate.get_child(0).shape.size = Vector2(40, 40)
		crate.position = Vector2((index + 0.5) * maxf(width, 2000) / count, 16)
		level.add_child(crate)
		crates.append(crate)
		if not width:  # awake, as they are in water
			crate.can_sleep = false
			crate.gravity_scale = float(is_splashing)
			crate.linear_velocity.y = 30
	if not width and is_splashing:
		var ground = StaticBody2D.new()
		ground.add_child(CollisionShape2D.new())
		ground.get_child(0).shape = RectangleShape2D.new()
		ground.get_child(0).shape.size = Vector2(4000, 100)
		ground.position.y = 86
		level.add_child(ground)
	root.add_child(level)
	var start = 0
	var script = 0
	for tick in 2 * TICKS:
		if tick == TICKS:
			start = Time.get_ticks_usec()
			script = 0
		if is_splashing and tick % 30 == 0:
			crates[tick / 30 * 7 % count].linear_velocity.y = -600
		await physics_frame
		script += after.at - before.at
	var whole = Time.get_ticks_usec() - start
	level.free()
	return [whole / float(TICKS), script / float(TICKS)]
