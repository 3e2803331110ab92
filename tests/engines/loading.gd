@tool
extends EditorPlugin
## Loads each case afresh, in the editor, which alone holds a global uniform to its type.


func work() -> void:
	for path: String in JSON.parse_string(FileAccess.get_file_as_string("res://cases.json")):
		printerr("@case")
		var loaded = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP)
		if loaded is PackedScene:
			var node = loaded.instantiate()
			loaded = node.material
			node.free()
		if loaded is ShaderInclude:
			loaded = Shader.new()
			loaded.code = 'shader_type canvas_item;\n#include "%s"\n' % path
		if loaded is Shader:
			loaded.get_shader_uniform_list()
		if loaded is ShaderMaterial and loaded.shader:
			for uniform in loaded.shader.get_shader_uniform_list():
				printerr(uniform.name, " = ", loaded.get_shader_parameter(uniform.name))
	printerr("@case")
