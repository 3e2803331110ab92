extends "playing.gd"
# Plays in the water seen from above, for test_top_down.py.

const PLAIN = {ripple_strength = 0.0, ripple_contrast = 0.0, caustics = 0.0, shine_intensity = 0.0, lap_reach = 0.0, lap_rise = 0.0}


func image(name):
	return Image.load_from_file("%s/../%s.png" % [folder, name])


# Land above y = 100, and water below.
func bank(look = PLAIN, settings = {}):
	add(ColorRect.new(), {color = Color(0.2, 0.5, 0.2), size = Vector2(480, 320)})
	var mask = flat(Vector2i(480, 320), Color.WHITE).get_image()
	mask.fill_rect(Rect2i(0, 0, 480, 100), Color.BLACK)
	return water("island", {size = Vector2(480, 320), mask = ImageTexture.create_from_image(mask)}.merged(settings), look)


func bakes():
	var shore = load("res://island/island_shore.gd")
	for name in ["river", "turned", "painted"]:
		var mask = image(name)
		shore.bake(mask, mask.get_size(), shore.Flow.Toward.AUTO).save_png("%s/%s.png" % [folder, name])


func tile_maps():
	var layer = tiles(["######", "######", "######", "..##..", "..##.."], flat(Vector2i(32, 32), Color.WHITE), {position = Vector2(1000, -500)})
	var node = water("stream", {tile_map = layer, toward = 3})
	var at = func(x, y): return node.distance_at(layer.position + Vector2(x, y))
	var found = {alone = [at.call(49, 49), at.call(49, 117), at.call(97, 155), at.call(-900, 0)]}
	var flow = node.flow_at(layer.position + Vector2(96, 130))
	found.flow = [flow.x, flow.y]

	# A tile whose left half is opaque: as it is, flipped, and transposed.
	var half = flat(Vector2i(32, 32), Color.TRANSPARENT).get_image()
	half.fill_rect(Rect2i(0, 0, 16, 32), Color.WHITE)
	var land = tiles([], ImageTexture.create_from_image(half), {position = layer.position})
	var turns = [0, TileSetAtlasSource.TRANSFORM_FLIP_H, TileSetAtlasSource.TRANSFORM_TRANSPOSE]
	for index in 3:
		land.set_cell(Vector2i(2 * index, 1), 0, Vector2i.ZERO, turns[index])
	land.set_cell(Vector2i(1, 0), 0, Vector2i(5, 5))  # a tile that is gone
	node.land.append(land)
	node.reshape()
	found.quarters = range(3).map(func(index): return [[8, 8], [24, 8], [8, 24]].map(func(p): return at.call(64 * index + p[0], 32 + p[1]) > 0))

	layer.tile_set.add_custom_data_layer()
	layer.tile_set.set_custom_data_layer_name(0, "water")
	layer.tile_set.set_custom_data_layer_type(0, TYPE_BOOL)
	var source = layer.tile_set.get_source(0)
	source.get_tile_data(Vector2i.ZERO, source.create_alternative_tile(Vector2i.ZERO)).set_custom_data("water", true)
	layer.set_cell(Vector2i(1, 1), 0, Vector2i.ZERO, 1)
	node.land = [] as Array[TileMapLayer]
	await ticks(2)
	found.marked = [at.call(49, 49), at.call(81, 49)]
	return found


func wading():
	var node = bank()
	var heard = listen(node)
	var hero = body(CharacterBody2D.new(), Vector2(240, 50), Vector2(16, 16), {name = "Hero"})
	var rings = []
	for speed in [0, 120, 0, 0, -120]:
		for tick in 60:
			await ticks(1)
			hero.position.y += speed / 60.0
		rings.append(node.material.get_shader_parameter("ring_count"))
	paused = true
	var before = node.material.get_shader_parameter("manual_time")
	await ticks(10)
	paused = false
	return {heard = heard.duplicate(), rings = rings, paused = node.material.get_shader_parameter("manual_time") - before}


# What a game may do to the node and its bodies.
func handling():
	var node = bank({}, {toward = 2})
	var found = {plain = node.distance_at(Vector2(201, 141))}
	node.size.x *= 4
	found.stretched = node.distance_at(Vector2(201, 141))
	node.rotation = PI / 2
	var flow = node.flow_at(Vector2(-200, 900))
	found.turned = [flow.x, flow.y]
	node.rotation = 0
	node.mask = null
	found.unmasked = node.distance_at(Vector2(0.4, 0.45) * node.size)  # the built-in island

	var layer = tiles(["####", "####"])
	node.tile_map = layer
	await ticks(2)
	layer.position.x = 5000
	var pair = [5040, 5080].map(func(x): return body(CharacterBody2D.new(), Vector2(x, 32), Vector2(9, 9)))
	node.body_entered.connect(func(one): pair[1 - pair.find(one)].free())
	await ticks(5)
	found.wading = pair.filter(is_instance_valid).map(node.has_body)
	layer.clear()
	node.reshape()
	found.cleared = node.distance_at(Vector2(5, 5))
	return found


func demo():
	var game = add(load("res://stream/demo.tscn").instantiate())
	var heard = listen(game.get_node("Water"))
	var hero = game.get_node("Things/Hero")
	var key = KEY_DOWN if game.get_node("Water").distance_at(hero.position + Vector2(0, 100)) > 0 else KEY_UP
	press(key)
	await ticks(70)
	press(key, false)
	var start = hero.position
	await ticks(60)
	return {heard = heard.duplicate(), carried = hero.position.x - start.x}


# The rest need a renderer.


func reflections():
	# 20 px wide: blue over red, with room below as a sheet has. Its foot is at y = 96.
	var figure = flat(Vector2i(20, 100), Color.TRANSPARENT).get_image()
	figure.fill_rect(Rect2i(0, 10, 20, 30), Color.MAGENTA)
	figure.fill_rect(Rect2i(0, 40, 20, 30), Color.RED)
	var texture = ImageTexture.create_from_image(figure)
	var sunken = add(Sprite2D.new(), {texture = texture, position = Vector2(40, 76)})
	var node = bank(PLAIN.merged({reflection = 1.0}))
	level.move_child(sunken, 1)
	add(Sprite2D.new(), {texture = texture, position = Vector2(100, 76)})
	add(Sprite2D.new(), {texture = texture, position = Vector2(160, 76)}).add_to_group("no_reflection")
	var frames = SpriteFrames.new()
	frames.add_frame("default", texture)
	var walker = add(AnimatedSprite2D.new(), {sprite_frames = frames, position = Vector2(900, 76)})
	tiles(["", "#", "#"], flat(Vector2i(32, 32), Color.RED), {position = Vector2(320, 0), y_sort_enabled = true})
	# A red hat over a taller body, in a body's child, and a figure whose parent has faded.
	var pivot = add(Node2D.new(), {}, add(CharacterBody2D.new(), {position = Vector2(200, 66)}))
	add(Sprite2D.new(), {texture = flat(Vector2i(20, 60), Color.MAGENTA)}, pivot)
	add(Sprite2D.new(), {texture = flat(Vector2i(20, 20), Color.RED), position = Vector2(0, -20)}, pivot)
	add(Sprite2D.new(), {texture = texture}, add(Node2D.new(), {position = Vector2(290, 76), modulate = Color.TRANSPARENT}))
	add(Sprite2D.new(), {texture = flat(Vector2i(20, 60), Color.RED), position = Vector2(380, 66), rotation = PI})
	var gone = add(Sprite2D.new(), {texture = texture, position = Vector2(420, 76)})
	await shoot("warm")
	gone.free()
	walker.position.x = 240
	for frame in 3:
		await shoot("reflections")
	root.canvas_transform = Transform2D(0, Vector2(2, 2), 0, Vector2(-70, -100))
	await shoot("warm")
	await shoot("zoomed")
	root.canvas_transform = Transform2D.IDENTITY
	node.ring(Vector2(240, 240), 1.0)
	await ticks(30)
	await shoot("ring")


func motion():
	var node = bank(PLAIN.merged({lap_reach = 90.0, foam_width = 0.0, ripple_size = 4096.0, ripple_speed = 0.0}, true))
	for index in 2:
		await shoot("lap %d" % index)
		await ticks(20)
	node.free()
	bank({lap_reach = 0.0, ripple_speed = 0.0, flow_speed = 60.0}, {toward = 2})
	for index in 2:
		await shoot("flow %d" % index)
		await ticks(6)
