# Draws each shader that complaints.py lists on something of its type, under a light, and prints the middle pixel.
extends SceneTree


func _initialize() -> void:
	RenderingServer.render_loop_enabled = false
	RenderingServer.set_default_clear_color(Color.BLACK)
	await process_frame
	for path in JSON.parse_string(FileAccess.get_file_as_string("res://shaders.json")):
		printerr("@shader")
		await draw(load(path))
	printerr("@shader")
	quit()


func draw(shader: Shader) -> void:
	var material := ShaderMaterial.new()
	material.shader = shader
	var viewport := SubViewport.new()
	viewport.size = Vector2i(16, 16)
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(viewport)
	for node in nodes_for(material):
		viewport.add_child(node)
	await process_frame
	await process_frame
	RenderingServer.force_draw(false, 0.1)
	printerr("@pixel ", viewport.get_texture().get_image().get_pixel(8, 8).to_html(false))
	viewport.free()


func nodes_for(material: ShaderMaterial) -> Array:
	match material.shader.get_mode():
		Shader.MODE_CANVAS_ITEM:
			var lights := [DirectionalLight2D.new()] if "void light" in material.shader.code else []
			return lights + [with(ColorRect.new(), {size = Vector2(16, 16), material = material})]
		Shader.MODE_PARTICLES:
			return [with(GPUParticles2D.new(), {process_material = material, position = Vector2(8, 8)})]
		Shader.MODE_SPATIAL:
			var quad := with(MeshInstance3D.new(), {mesh = QuadMesh.new(), material_override = material})
			return [camera({}), DirectionalLight3D.new(), quad]
		Shader.MODE_SKY:
			var sky := with(Sky.new(), {sky_material = material, radiance_size = Sky.RADIANCE_SIZE_32})
			return [camera({background_mode = Environment.BG_SKY, sky = sky})]
	var has_fog := RenderingServer.get_current_rendering_method() == "forward_plus"
	return [camera({volumetric_fog_enabled = has_fog}), with(FogVolume.new(), {material = material})]


func camera(environment: Dictionary) -> Camera3D:
	return with(Camera3D.new(), {position = Vector3(0, 0, 1), environment = with(Environment.new(), environment)})


func with(object: Object, properties: Dictionary) -> Object:
	for key in properties:
		object.set(key, properties[key])
	return object
