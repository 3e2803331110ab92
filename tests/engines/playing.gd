extends SceneTree
# What the scripts that play in the water share. Each method named on the command line gives the facts of that name.

var folder: String
var level: Node2D


func _initialize():
	var arguments = OS.get_cmdline_user_args()
	folder = arguments[0]
	var facts = {}
	for title in arguments.slice(1):
		level = Node2D.new()
		root.add_child(level)
		await process_frame
		seed(1)  # Godot seeds itself from the clock, and the demo drops its crates at random
		facts[title] = await call(title)
		level.free()
		root.canvas_transform = Transform2D.IDENTITY
	FileAccess.open(folder + "/facts.json", FileAccess.WRITE).store_string(JSON.stringify(facts, "", true, true))
	quit()


# Nothing is drawn meanwhile, which would take most of the time.
func ticks(count):
	RenderingServer.render_loop_enabled = false
	for tick in count:
		await physics_frame


func shoot(title):
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png("%s/%s.png" % [folder, title])


func add(node, settings = {}, parent = level):
	for key in settings:
		node.set(key, settings[key])
	parent.add_child(node)
	return node


func water(preset, settings = {}, look = {}):
	var node = load("res://%s/%s.tscn" % [preset, preset]).instantiate()
	node.material = node.material.duplicate()
	for key in look:
		node.material.set_shader_parameter(key, look[key])
	return add(node, settings)


func body(node, place, size = Vector2(40, 40), settings = {}):
	var shape = RectangleShape2D.new()
	shape.size = size
	add(CollisionShape2D.new(), {shape = shape}, node)
	node.position = place
	return add(node, settings)


func flat(size, color):
	var image = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return ImageTexture.create_from_image(image)


# Each row of `rows` is a row of 32 px tiles, with "#" where there is one.
func tiles(rows, texture = flat(Vector2i(32, 32), Color.WHITE), settings = {}):
	var source = TileSetAtlasSource.new()
	source.texture = texture
	source.texture_region_size = Vector2i(32, 32)
	source.create_tile(Vector2i.ZERO)
	var layer = TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = Vector2i(32, 32)
	layer.tile_set.add_source(source)
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] == "#":
				layer.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
	return add(layer, settings)


func press(key, is_down = true):
	var event = InputEventKey.new()
	event.keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)


# The signals that the water sends, by name.
func listen(node):
	var heard = []
	node.body_entered.connect(func(one): heard.append("entered " + one.name))
	node.body_exited.connect(func(one): heard.append("exited " + one.name))
	return heard
