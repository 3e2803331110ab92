extends "playing.gd"
# Plays in the pool for test_pool.py. Its surface is at y = 116 unless a scene says otherwise.

const CALM = {wave_magnitude = 0.0, noise_wave = 0.0}
# Opaque white water, so that a picture on black shows how much of each pixel it covers.
const WHITE = {
	water_color = Color.WHITE, deep_color = Color.WHITE, tint = 1.0, deep_tint = 1.0, reflection = 0.0, caustics = 0.0,
	shafts = 0.0, ripple_contrast = 0.0, foam_color = Color.WHITE, shine_intensity = 0.0
}


func pool(settings = {}, look = CALM, preset = "pool"):
	return water(preset, {position = Vector2(0, 100), size = Vector2(800, 400)}.merged(settings, true), look)


func profile(node, from = 4, to = 800, step = 8):
	return range(from, to, step).map(node.height_at)


func highest(node):
	return profile(node).map(func(y): return absf(y - 116)).max()


func black():
	add(ColorRect.new(), {color = Color(0.004, 0, 0), position = Vector2(-9000, -9000), size = Vector2(18000, 18000)})


func columns():
	var waves = load("res://pool/pool_waves.gd").new(1000.0)
	var rows = []
	for step in 600:
		if step % 150 == 0:
			waves.splash([300.0, 990.0, 13.0, 512.5][step / 150], [20.0, -9.0, 6.0, 14.0][step / 150], 20.0 + step / 10)
		waves.advance(1.0 / [60, 50][step % 2])
		rows.append(Array(waves.columns).map(func(column): return column.x))
	return rows


func splashes():
	var found = {}
	var kinds = {usual = [40, 400], slow = [40, 150], small = [12, 400], big = [100, 400], character = [40, 400]}
	for kind in kinds:
		var node = pool()
		var heard = listen(node)
		var size = Vector2(kinds[kind][0], 40)
		var one = body(CharacterBody2D.new() if kind == "character" else RigidBody2D.new(), Vector2(400, 70), size, {name = "It"})
		one.set("gravity_scale", 0.0)
		one.set("velocity" if kind == "character" else "linear_velocity", Vector2(0, kinds[kind][1]))
		var peak = 0.0
		for tick in 30:
			await ticks(1)
			if kind == "character":
				one.move_and_slide()
			peak = maxf(peak, highest(node))
		found[kind] = {peak = peak, sprays = node.material.get_shader_parameter("splash_count"), heard = heard.duplicate()}
		one.free()
		node.free()
	return found


func travel():
	var node = pool({stiffness = 0.0, damping = 0.5})
	node._surface.waves.splash(600, 20, 88)  # a broad one, since the columns slow short waves
	var trace = []
	for tick in 200:
		await ticks(1)
		trace.append(node.height_at(700) - 116)
	node.damping = 1.3
	await ticks(600)
	return {trace = trace, left = highest(node), is_moving = node._surface.waves.is_moving}


func wake():
	var found = {}
	for kind in ["still", "surface", "deep"]:
		var node = pool()
		var one = body(CharacterBody2D.new(), Vector2(200, 400 if kind == "deep" else 120))
		for tick in 60:
			await ticks(1)
			one.velocity.x = 0 if kind == "still" else 200
			one.move_and_slide()
		found[kind] = highest(node)
		one.free()
		node.free()
	return found


func floating():
	var node = pool({}, {})
	var heard = listen(node)
	var crate = body(RigidBody2D.new(), Vector2(400, 0), Vector2(40, 40), {rotation = 0.6, name = "Crate"})
	await ticks(900)
	var settled = {draught = crate.position.y - node.height_at(crate.position.x), speed = crate.linear_velocity.length()}
	settled.merge({turn = crate.rotation, heard = heard.duplicate()})
	node.material.set_shader_parameter("wave_magnitude", 10.0)
	node.material.set_shader_parameter("wave_frequency", 2.0)
	var turns = []
	var slopes = []
	for tick in 400:
		await ticks(1)
		turns.append(crate.rotation - snappedf(crate.rotation, PI / 2))
		slopes.append((node.height_at(crate.position.x + 20) - node.height_at(crate.position.x - 20)) / 40)
	crate.free()
	return {settled = settled, turns = turns, slopes = slopes, heard = heard}


func settings():
	var found = {}
	var kinds = {usual = {}, dense = {density = 25.0}, thin = {density = 4.0}, sticky = {density = 4.0, drag = 20.0}}
	kinds.merge({current = {current = 40.0}, masked = {collision_mask = 2}, integrated = {}, plank = {}})
	for kind in kinds:
		var node = pool({size = Vector2(800, 40000)}.merged(kinds[kind]))
		var size = Vector2(16, 160) if kind == "plank" else Vector2(40, 40)
		var crate = body(RigidBody2D.new(), Vector2(200, 110), size, {custom_integrator = kind == "integrated", rotation = 0.1})
		for tick in 480:
			await ticks(1)
			if crate.custom_integrator:
				crate.apply_central_impulse(crate.get_gravity() / 60)
		found[kind] = {y = crate.position.y, velocity = [crate.linear_velocity.x, crate.linear_velocity.y], turn = crate.rotation}
		crate.free()
		node.free()
	return found


func signals():
	var node = pool({}, {})
	var heard = listen(node)
	body(StaticBody2D.new(), Vector2(100, 200), Vector2(40, 40), {name = "Wall"})
	var hero = body(CharacterBody2D.new(), Vector2(400, 85), Vector2(40, 40), {name = "Hero"})
	var seen = []
	for place in [Vector2(400, 85), Vector2(400, 96), Vector2(400, 300), Vector2(400, 60), Vector2(400, 200), Vector2(900, 200)]:
		hero.position = place
		await ticks(200)
		seen.append([heard.size(), node.has_body(hero)])
	return {heard = heard.duplicate(), seen = seen}


func pause():
	var node = pool({}, {})
	var crate = body(RigidBody2D.new(), Vector2(400, 60))
	await ticks(40)
	var states = []
	for is_paused in [true, true, false]:
		paused = is_paused
		await ticks(20)
		states.append([profile(node), crate.position.y, node.material.get_shader_parameter("manual_time")])
	return states


# Two seconds of a crate's fall, from the first tick of a frame.
func drop():
	await ticks(1)
	var node = pool({}, {})
	var crate = body(RigidBody2D.new(), Vector2(400, 0), Vector2(40, 40), {rotation = 0.3})
	await ticks(2 * Engine.physics_ticks_per_second)
	return {surface = profile(node), crate = [crate.position.x, crate.position.y, crate.rotation]}


func tick_rates():
	var found = []
	for rate in [30, 144, 60]:
		Engine.physics_ticks_per_second = rate
		await process_frame
		await ticks(1)
		var node = pool()
		node.splash(400, 20)
		await ticks(rate)
		var surface = profile(node)
		var crate = body(RigidBody2D.new(), Vector2(400, 0))
		await ticks(12 * rate)
		found.append({surface = surface, y = crate.position.y})
		crate.free()
		node.free()
	return found


func extremes():
	var ends = {wave_travel = [20, 400], stiffness = [0, 200], damping = [0.2, 20], density = [0, 1000], drag = [0, 30]}
	ends.merge({current = [-1000, 1000], splashiness = [0, 4]})
	var found = []
	var pools = []
	for corner in 128:
		var given = {position = Vector2(0, 100 + 2000 * corner), size = Vector2(160, 200)}
		for index in ends.size():
			given[ends.keys()[index]] = ends.values()[index][corner >> index & 1]
		var node = pool(given)
		for wall in [Vector2(-500, 100), Vector2(660, 100), Vector2(80, 700), Vector2(80, -700)]:
			body(StaticBody2D.new(), node.position + wall, Vector2(1000, 1000))
		var size = [Vector2(40, 40), Vector2(100, 4), Vector2(6, 6)][corner % 3]
		pools.append([node, body(RigidBody2D.new(), node.position + Vector2(80, -40), size, {mass = [0.01, 1][corner % 5 % 2]})])
		found.append({peak = 0.0, volume = 0.0, speed = 0.0, spin = 0.0})
	for tick in 360:
		await ticks(1)
		for index in pools.size():
			var node = pools[index][0]
			if tick % 7 == 0 and tick < 200:
				node.splash(tick % 160, 1e9 if tick % 2 else -30)
			if tick % 6 == 0:
				var heights = Array(node._surface.waves.columns).map(func(column): return column.x)
				var now = {peak = heights.map(absf).max(), volume = absf(heights.reduce(func(a, b): return a + b)) / 20}
				now.merge({speed = pools[index][1].linear_velocity.length(), spin = absf(pools[index][1].angular_velocity)})
				for key in now:
					found[index][key] = maxf(found[index][key], now[key]) if is_finite(now[key]) else 1e30
	return found


# Two arms that join under the surface, which is at y = 116.
func u_shape():
	var points = [0, 100, 200, 100, 200, 200, 280, 200, 280, 100, 480, 100, 480, 300, 0, 300]
	return add(Polygon2D.new(), {polygon = PackedFloat32Array(points).to_byte_array().to_vector2_array(), visible = false})


func shapes():
	var node = pool({shape = u_shape()})
	var heard = listen(node)
	body(CharacterBody2D.new(), Vector2(240, 150), Vector2(20, 20), {name = "Between"})
	body(CharacterBody2D.new(), Vector2(240, 250), Vector2(20, 20), {name = "Under"})
	node.splash(100, 20)
	await ticks(90)
	var arms = [profile(node, 4, 190), profile(node, 290, 480)]
	var crate = body(RigidBody2D.new(), Vector2(380, 116))
	var heights = []
	for rise in [60.0, -130.0]:
		await create_tween().tween_property(node, "level", rise, 2.0).finished
		await ticks(700)
		heights.append([node.height_at(100), crate.position.y])
	node.splash(100, 20)
	await ticks(90)
	return {arms = arms, heard = heard.slice(0, 2), heights = heights, joined = profile(node, 290, 480)}


# What a game may do to the node and its bodies.
func handling():
	var found = {}
	var early = load("res://pool/pool.tscn").instantiate()
	early.position.y = 300
	var holder = Node2D.new()
	add(Node.new(), {}, holder).ready.connect(func(): found.early = early.height_at(0))
	holder.add_child(early)
	add(holder).free()

	var node = pool()
	var heard = listen(node)
	var crate = body(RigidBody2D.new(), Vector2(400, 116), Vector2(20, 20), {name = "Crate"})
	await ticks(30)
	Engine.time_scale = 0
	await ticks(5)
	Engine.time_scale = 1
	crate.get_child(0).shape.size = Vector2(40, 40)
	await ticks(700)
	crate.freeze = true
	var pair = [100, 200].map(func(x): return body(CharacterBody2D.new(), Vector2(x, 200), Vector2(9, 9), {name = str(x)}))
	node.body_entered.connect(func(one): level.remove_child(pair[1 - pair.find(one)]))
	await ticks(10)
	found.merge({crate = crate.position.y, heard = heard.duplicate()})
	for one in pair:
		one.free()

	found.copy = add(node.duplicate(0b110), {position = Vector2(5000, 1000)}).height_at(5100)
	node.position.y += 100
	found.moved = node.height_at(100)
	node.material.set_shader_parameter("horizon", 40.0)
	found.lowered = node.height_at(100)
	node.splash(400, 20)
	await ticks(10)
	node.size.x += 50
	found.resized = profile(node).max() - profile(node).min()
	return found


func demo():
	var game = add(load("res://pool/demo.tscn").instantiate())
	var heard = listen(game.get_node("Water"))
	var hero = game.get_node("Hero")
	var places = []
	for move in [[KEY_RIGHT, 70], [KEY_DOWN, 60], [KEY_C, 200], [KEY_LEFT, 120], [KEY_SPACE, 15], [KEY_LEFT, 30], [KEY_PAGEUP, 10], [KEY_R, 2]]:
		press(move[0])
		await ticks(move[1])
		press(move[0], false)
		places.append([hero.position.x, hero.position.y])
	var node = game.get_node("Water")
	return {heard = heard.duplicate(), places = places, level = node.level, rain = node.material.get_shader_parameter("rain")}


# The rest need a renderer.


func edges():
	black()
	var found = {}
	var stormy = WHITE.merged({wave_magnitude = 9.0, noise_wave = 3.0, tides_magnitude = 5.0, wave_speed = -2.3})
	var holder = add(Node2D.new(), {position = Vector2(-3000, 700), scale = Vector2(2, 0.5)})
	for kind in ["plain", "moved", "pixels"]:
		var node = pool({}, stormy.merged({pixel_size = 4.0 if kind == "pixels" else 0.0}), "switched" if kind == "pixels" else "pool")
		var corner = Vector2.ZERO
		if kind == "moved":
			node.reparent(holder, false)
			node._surface._time = 3590.0
			corner = Vector2(-2900, 640)
		root.canvas_transform = Transform2D(0, -corner)
		await shoot("warm")
		await shoot("warm")
		node._surface.waves.splash(300, 24, 50)  # with no droplets, which would count as water
		await ticks(25)
		await shoot(kind)
		found[kind] = range(480).map(func(x): return node.height_at(corner.x + x + 0.5) - corner.y)
		node.free()
	return found


func looks():
	black()
	var node = pool({}, WHITE.merged(CALM))
	await shoot("warm")
	node.splash(240, 30)
	await ticks(20)
	await shoot("droplets")
	await ticks(60)
	await shoot("fallen")
	node.free()
	var shape = u_shape()
	node = pool({shape = shape, modulate = Color(1, 1, 1, 0.5)}, WHITE.merged(CALM))
	await shoot("polygon")
	node.level = 70
	await shoot("risen")
	node.level = 0
	node.shape = tiles(["#####", "##.##", ".###.", "", "..##########"], flat(Vector2i(32, 32), Color.WHITE), {position = Vector2(64, 96), visible = false})
	node.position = Vector2(64, 96)
	node.size = Vector2(64, 64)
	await shoot("tiles")
	node.free()
	add(ColorRect.new(), {color = Color.GRAY.darkened(0.4), size = Vector2(480, 320)})
	node = pool({}, CALM.merged({caustics = 0.0, shafts = 0.0}))
	await shoot("warm")
	paused = true
	await shoot("plain look")
	for key in ["caustics", "shafts", "rain"]:
		node.material.set_shader_parameter(key, 0.6)
		await shoot(key)
		node.material.set_shader_parameter(key, 0.0)
	paused = false


func idle():
	var node = pool({}, {})
	var crate = body(RigidBody2D.new(), Vector2(400, 60))
	var found = {}
	for kind in ["seen", "away", "back"]:
		root.canvas_transform = Transform2D(0, Vector2(-5000 if kind == "away" else 0, 0))
		await shoot("warm")
		await shoot("warm")
		node.splash(200, 20)
		await ticks(5)
		var is_moving = node._surface.waves.is_moving
		await ticks(900)
		found[kind] = [is_moving, node._surface.waves.is_moving, node.is_physics_processing() or node.is_processing(), crate.position.y]
	return found
