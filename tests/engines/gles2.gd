# Draws each shader in shaders.json on something of its type, and prints the middle pixel.
extends SceneTree


func _initialize():
	var list = File.new()
	list.open("res://shaders.json", File.READ)
	yield(self, "idle_frame")
	for code in parse_json(list.get_as_text()):
		printerr("@shader")
		var material = with(ShaderMaterial.new(), {shader = with(Shader.new(), {code = code})})
		var viewport = with(Viewport.new(), {size = Vector2(8, 8), own_world = true})
		viewport.render_target_update_mode = Viewport.UPDATE_ALWAYS
		for node in nodes_for(material):
			viewport.add_child(node)
		root.add_child(viewport)
		yield(self, "idle_frame")
		VisualServer.force_draw(false)
		var image = viewport.get_texture().get_data()
		image.lock()
		printerr("@pixel ", image.get_pixel(4, 4).to_html(false))
		viewport.free()
	printerr("@shader")
	quit()


func nodes_for(material):
	var image = Image.new()
	image.create(32, 32, false, Image.FORMAT_RGB8)
	image.fill(Color.white)
	var white = ImageTexture.new()
	white.create_from_image(image)
	match material.shader.get_mode():
		Shader.MODE_PARTICLES:
			return [with(Particles2D.new(), {process_material = material, texture = white, preprocess = 0.5})]
		Shader.MODE_SPATIAL:
			var nodes = [Camera.new(), DirectionalLight.new()]
			for z in [-1, -2]:
				var quad = with(MeshInstance.new(), {mesh = QuadMesh.new(), material_override = material})
				nodes.append(with(quad, {translation = Vector3(0, 0, z)}))
			return nodes
	var lights = [with(Light2D.new(), {texture = white})] if "void light" in material.shader.code else []
	return lights + [with(Sprite.new(), {texture = white, material = material})]


func with(object, properties):
	for key in properties:
		object.set(key, properties[key])
	return object
