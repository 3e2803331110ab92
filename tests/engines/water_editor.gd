# An editor plugin for test_pool.py. It looks at a level with both waters, and saves it and the pool's own scene.
@tool
extends EditorPlugin


func work() -> void:
	EditorInterface.set_main_screen_editor("2D")
	for scene in ["pool/pool", "level"]:
		EditorInterface.open_scene_from_path("res://%s.tscn" % scene)
		for frame in 6:
			await get_tree().process_frame
		RenderingServer.force_draw()
		EditorInterface.save_scene()
	var view := EditorInterface.get_editor_viewport_2d()
	view.global_canvas_transform = Transform2D.IDENTITY
	RenderingServer.force_draw()
	view.get_texture().get_image().save_png("res://.level.png")
