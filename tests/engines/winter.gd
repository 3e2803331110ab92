# Takes the winter node through a game's life, for test_winter.py. It saves pictures and facts to a folder.
# The camera looks straight down, with 16 pixels to a metre, and ten frames make a second.
extends SceneTree

const Yard = preload("winter_yard.gd")

var folder := OS.get_cmdline_user_args()[0]
var facts := {}
var view: SubViewport
var camera: Camera3D


func _initialize() -> void:
	RenderingServer.render_loop_enabled = false
	await process_frame
	for scene: Callable in [yard, field, motion, footprints, flakes, village, far_and_wide]:
		view = SubViewport.new()
		view.size = Vector2i(384, 256)
		view.own_world_3d = true
		view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		camera = Camera3D.new()
		camera.set_orthogonal(16, 1, 100)
		camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(0, 20, 0))
		camera.environment = Environment.new()
		camera.environment.background_mode = Environment.BG_COLOR
		camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
		camera.environment.ambient_light_color = Color.WHITE
		view.add_child(camera)
		root.add_child(view)
		await scene.call()
		view.free()
	FileAccess.open(folder + "/facts.json", FileAccess.WRITE).store_string(JSON.stringify(facts))
	quit()


func wait(frames: int) -> void:
	for frame in frames:
		await process_frame


func shoot(title: String, frames := 1) -> void:
	await wait(frames)
	RenderingServer.force_draw(false)
	view.get_texture().get_image().save_png("%s/%s.png" % [folder, title])
	facts["draws " + title] = view.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)


func winter_in(level: Node3D, amount := 1.0) -> Node3D:
	var winter: Node3D = load("res://winter/winter.tscn").instantiate()
	winter.amount = amount
	winter.material = winter.material.duplicate()
	level.add_child(winter)
	return winter


func ground(size := Vector2(24, 16)) -> MeshInstance3D:
	var level := Yard.plate(Yard.painted(Color(0.6, 0, 0)), size)
	view.add_child(level)
	return level


func saved(level: Node) -> String:
	var scene := PackedScene.new()
	scene.pack(level)
	ResourceSaver.save(scene, folder + "/level.tscn")
	var text := FileAccess.get_file_as_string(folder + "/level.tscn")
	return RegEx.create_from_string(r'"Image_\w+').sub(text, "", true)  # Godot names these anew each time


func yard() -> void:
	view.size.y = 320
	camera.size = 20
	var level := Yard.new()
	view.add_child(level)
	var outside := Yard.plate(level.red)
	outside.position = level.at("outside")
	view.add_child(outside)
	for node in level.find_children("*", "", true, false):
		node.owner = level
	facts.places = level.places
	await shoot("bare", 2)
	facts.saved = [saved(level)]
	facts.nodes = [level.find_children("*", "", true, false).size()]

	var winter := winter_in(level, 0.0)
	winter.bare_layers = 4
	winter.character_cover = 1.0
	await shoot("none")
	assert(winter.get_shelter_image() == null)
	winter.amount = 1.0
	await shoot("full")
	facts.saved.append(saved(level))
	camera.cull_mask &= ~Yard.HIDDEN
	await shoot("beneath")

	var late := [Yard.plate(level.red), Yard.plate(level.red)]
	late[0].position = level.at("late")
	late[1].position = level.at("under a late roof", 2.0)
	late[1].layers = Yard.HIDDEN
	late.map(level.add_child)
	var cell := level.grid.local_to_map(level.grid.to_local(level.at("late cell")))
	level.grid.set_cell_item(cell, 3)
	level.windy.set_shader_parameter("height", -1.0)
	await shoot("just added", 2)
	var overlay: Material = level.get_node("overlaid").material_overlay
	level.get_node("mesh").material_overlay = overlay
	level.get_node("custom").material_override = Yard.leaves(BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR)
	level.get_node("under a roof").get_child(0).hide()
	level.get_node("under a lift").get_child(0).position.y += 1.0
	level.get_node("multimesh tree").multimesh.set_instance_transform(0, Transform3D(Basis(Vector3.UP, PI), Vector3.UP))
	var other := winter_in(level.get_node("under another's roof").get_child(0))
	await shoot("changed", 10)
	await shoot("settled", 15)

	level.get_node("multimesh tree").multimesh.set_instance_transform(0, Transform3D().translated(Vector3.UP))
	for node: Node in late + [other]:
		node.free()
	level.grid.set_cell_item(cell, GridMap.INVALID_CELL_ITEM)
	level.windy.set_shader_parameter("height", 0.0)
	level.get_node("mesh").material_overlay = null
	level.get_node("custom").material_override = null
	level.get_node("under a roof").get_child(0).show()
	level.get_node("under a lift").get_child(0).position.y -= 1.0
	camera.cull_mask |= Yard.HIDDEN
	winter.amount = 0.0
	await shoot("melted")
	winter.amount = 1.0
	winter.capture()
	await shoot("again")
	winter.free()
	await shoot("removed")
	facts.nodes.append(level.find_children("*", "", true, false).size())


func field() -> void:
	camera.size = 64
	var level := ground(Vector2(96, 64))
	var winter := winter_in(level)
	for tenths in range(1, 8):
		winter.amount = tenths / 10.0
		await shoot("field %d" % tenths)
	level.rotation_degrees = Vector3(0, 0, 45)
	level.rotate_y(0.4)
	await wait(1)
	winter.capture()
	for tenths in [6, 10]:
		winter.amount = tenths / 10.0
		await shoot("slope %d" % tenths)

	# Neither the sun nor the ambient light is blue.
	level.rotation = Vector3.ZERO
	winter.capture()
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-45, 90, 0)
	sun.shadow_enabled = true
	camera.environment.ambient_light_energy = 0.3
	var wall := CSGBox3D.new()
	wall.size = Vector3(1, 16, 64)
	wall.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	level.add_child(sun)
	level.add_child(wall)
	camera.size = 16
	await shoot("sunlit", 2)


func motion() -> void:
	var level := Node3D.new()
	view.add_child(level)
	var raft := Yard.plate(Yard.painted(Color(0.6, 0, 0)), Vector2(8, 8))
	raft.position.x = -6
	level.add_child(raft)
	winter_in(level, 0.3)
	await shoot("moored")
	raft.position = Vector3(6, 1, 2)
	await shoot("adrift")
	raft.rotation.y = PI / 2
	await shoot("turned")


func footprints() -> void:
	camera.size = 4
	var level := ground()
	var bridge := Yard.plate(level.mesh.material, Vector2(8, 1.5))
	bridge.position = Vector3(0, 3, 1.25)
	level.add_child(bridge)
	var walkers := {"ground": Vector3(-3, 0.9, -1.3), "air": Vector3(-3, 2, -0.3), "under": Vector3(-3, 0.9, 1.3)}
	for title: String in walkers:
		var walker := AnimatableBody3D.new()
		walker.sync_to_physics = false
		walker.add_child(CollisionShape3D.new())
		walker.get_child(0).shape = CapsuleShape3D.new()
		walker.position = walkers[title] + Vector3.UP * 0.1
		walker.add_to_group("winter_footprints")
		level.add_child(walker)
	winter_in(level).refill_time = 4.0
	await shoot("untrodden")
	for step in 8:
		call_group("winter_footprints", "translate", Vector3(0.7, 0, 0))
		await wait(1)
	await shoot("trodden")
	await shoot("filling", 22)
	await shoot("filled", 20)


func flakes() -> void:
	var level := Node3D.new()
	view.add_child(level)
	var roof := Yard.plate(null, Vector2(40, 80))
	roof.position = Vector3(20, 30, 0)
	roof.layers = Yard.HIDDEN
	level.add_child(roof)
	camera.cull_mask = 1
	camera.transform = Transform3D()
	camera.set_orthogonal(4, 0.1, 100)
	var winter := winter_in(level)
	await shoot("calm")
	winter.falling = true
	await shoot("falling")


func village() -> void:
	var level: Node3D = load("res://winter/demo_village.glb").instantiate()
	view.add_child(level)
	camera.set_perspective(50, 1, 100)
	camera.look_at_from_position(Vector3(4, 8, 20), Vector3.ZERO)
	ProjectSettings.set_setting("rendering/scaling_3d/scale", 0.5)
	var winter := winter_in(level)
	for title: String in ["upright", "slanted"]:
		winter.material.set_shader_parameter("snow_direction", Vector3.UP if title == "upright" else Vector3(0.5, 1, -0.3))
		winter.baked_shelter = null
		await shoot("captured " + title)
		winter.get_shelter_image().save_png("%s/map %s.png" % [folder, title])
		winter.baked_shelter = load("res://%s.png" % title)
		await shoot("baked " + title)
	ProjectSettings.set_setting("rendering/scaling_3d/scale", 1.0)
	facts.village_meshes = level.find_children("*", "MeshInstance3D", true, false).size()
	winter.material.set_shader_parameter("snow_direction", Vector3.UP)
	winter.baked_shelter = load("res://empty.png")
	await shoot("baked elsewhere")


func far_and_wide() -> void:
	var level := ground(Vector2(4000, 4000))
	var roof := Yard.plate(null, Vector2(4, 4))
	roof.position = Vector3(900, 3, -700)
	roof.layers = Yard.HIDDEN
	level.add_child(roof)
	camera.cull_mask = 1
	var winter := winter_in(level)
	await wait(1)
	camera.position += Vector3(900, 0, -700)
	await shoot("far away", 4)

	camera.position.x += 20
	for height in [1, 16]:
		camera.size = height
		for sparkle in 2:
			winter.material.set_shader_parameter("snow_sparkle", sparkle)
			await shoot("sparkle %d from %d" % [sparkle, height])
