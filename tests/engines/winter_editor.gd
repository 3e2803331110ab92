# An editor plugin for test_winter.py. It looks at a level, saves it, deletes its winter, and looks again.
@tool
extends EditorPlugin


func work() -> void:
	EditorInterface.open_scene_from_path("res://level.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await shoot("with")
	EditorInterface.save_scene()
	EditorInterface.get_edited_scene_root().get_node("Winter").free()
	await shoot("without")


func shoot(title: String) -> void:
	for frame in 8:
		await get_tree().process_frame
	RenderingServer.force_draw()
	EditorInterface.get_editor_viewport_3d().get_texture().get_image().save_png("res://.%s.png" % title)
