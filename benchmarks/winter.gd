# Times the winter node. winter.py gives a scene, a height and numbers of meshes, and reads the milliseconds that this prints.
extends SceneTree

const ROUNDS := 9
const CASES := {"bare": 0.0, "0.93": 0.93, "0.3": 0.3, "falling": 0.93}

var times := {}


func _initialize() -> void:
	RenderingServer.render_loop_enabled = false
	await process_frame
	await frames(OS.get_cmdline_user_args()[0], int(OS.get_cmdline_user_args()[1]))
	for count in OS.get_cmdline_user_args().slice(2):
		await attaching(int(count))
	print("times: ", JSON.stringify(times))
	quit()


func timed(title: String, work: Callable, repeats := 1) -> void:
	var start := Time.get_ticks_usec()
	work.call()
	times.get_or_add(title, []).append((Time.get_ticks_usec() - start) / 1000.0 / repeats)


func frames(scene: String, height: int) -> void:
	root.size = Vector2i(height * 16 / 9, height)
	var level: Node = load(scene).instantiate()
	root.add_child(level)
	var winter := level.get_node_or_null("Winter")
	if not winter:
		winter = load("res://winter/winter.tscn").instantiate()
		level.add_child(winter)
	# On a GPU, reading the picture back would take longer than one frame does.
	var repeats := 1 if "llvmpipe" in RenderingServer.get_video_adapter_name() else 20
	var draw := func() -> void:
		for frame in repeats:
			winter._process(0.0)
			RenderingServer.force_draw(false)
		root.get_texture().get_image()  # waits until they are drawn
	for turn in ROUNDS + 2:  # in turns, so that a busy machine slows all alike
		if turn == 2:  # the first compile the shaders
			times.clear()
		for title: String in CASES:
			winter.amount = CASES[title]
			winter.falling = title == "falling"
			await process_frame
			await process_frame
			draw.call()
			timed(title, draw, repeats)
	level.free()


func attaching(count: int) -> void:
	var level := Node3D.new()
	var meshes := range(20).map(func(_index: int) -> Mesh: return BoxMesh.new())
	for mesh: BoxMesh in meshes:
		mesh.material = StandardMaterial3D.new()
	for index in count:
		var box := MeshInstance3D.new()
		box.mesh = meshes[index % meshes.size()]
		box.position = Vector3(index % 100 * 2, index % 7, index / 100 * 2)
		level.add_child(box)
		box.owner = level
	var packed := PackedScene.new()
	packed.pack(level)
	level.free()
	for turn in 5:
		timed("load %d" % count, func() -> void: root.add_child(packed.instantiate()))
		level = root.get_child(-1)
		var winter: Node = load("res://winter/winter.tscn").instantiate()
		timed("attach %d" % count, func() -> void:
			level.add_child(winter)
			winter._process(0.0)
		)
		for frame in 20:
			timed("idle %d" % count, winter._process.bind(0.0))
		level.free()
		await process_frame
