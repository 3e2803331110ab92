# A yard of red plates, each made in another way, for winter.gd. Each is 2 m across, and nothing lies beneath it.
extends Node3D

const HIDDEN := 2  # the layer of roofs, which the camera can look through
const WINDY := "shader_type spatial;
render_mode cull_disabled;
#include \"res://paint.gdshaderinc\"
uniform float height = 0.0;
instance uniform float depth = 0.0;
void vertex() { VERTEX.x += height + depth; } // void fragment() { in a comment
void fragment() { ALBEDO = paint; ALPHA = step(0.5, UV.x); ALPHA_SCISSOR_THRESHOLD = 0.5; }
void light() { DIFFUSE_LIGHT += vec3(0.1); }"
const HOLED := "shader_type spatial; void fragment() { if (UV.x < 0.5) { discard; } ALBEDO = vec3(0.4, 0.0, 0.0); }"
const OPAQUE := "shader_type spatial;
void fragment() {
	ALBEDO = vec3(0.4, 0.0, 0.0);
#ifdef GLASS
	ALPHA = 0.5;
#endif
}"
const WATER := "shader_type spatial; void fragment() { ALBEDO = vec3(0.4, 0.0, 0.0); ALPHA = 0.8; }"
const INCLUDER := "shader_type spatial;
#include \"res://winter/winter.gdshaderinc\"
uniform vec3 snow_color = vec3(0.4, 0.0, 0.0);
void vertex() { VERTEX.y += 0.5; }
void fragment() {
	ALBEDO = snow_color;
	WinterCoat coat = winter_at(VERTEX, NORMAL, INV_VIEW_MATRIX);
	winter_cover(coat, ALBEDO, NORMAL, ROUGHNESS, METALLIC);
}"

var places := {}
var red := painted(Color(0.6, 0, 0))
var windy := custom(WINDY)
var grid: GridMap


func _init() -> void:
	var leaf := leaves(BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR)
	put("mesh", plate(red))
	put("no material", plate(null))
	put("multimesh", many(plate_mesh(red)))
	grid = put("gridmap", gridded(plate_mesh(red)))
	put("csg", CSGBox3D.new()).set_size(Vector3(2, 0.2, 2))
	get_child(-1).material = red
	put("custom", plate(custom(OPAQUE)))
	put("includer", plate(custom(INCLUDER)))
	put("unshaded", plate(painted(Color(0.6, 0, 0)))).mesh.material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	put("mirrored", plate(red)).scale.x = -1
	put("skinned", skinned(plate_mesh(red)))
	put("skinned tree", skinned(tree(leaf)))

	var rock: ShaderMaterial = load("res://snowy-rock/snowy-rock.tres").duplicate()
	rock.set_shader_parameter("rock_color", Color(0.8, 0, 0))
	rock.set_shader_parameter("snow_amount", 0.0)
	put("rock", plate(rock))
	roofed("rock under a roof", rock, plate(red))

	put("leaf", plate(leaf))
	put("blended leaf", plate(leaves(BaseMaterial3D.TRANSPARENCY_ALPHA)))
	put("tree", plate(null)).mesh = tree(leaf)
	put("multimesh tree", many(tree(leaf)))
	put("gridmap tree", gridded(tree(leaf)))
	put("discarding leaf", plate(custom(HOLED)))
	put("windy leaf", plate(windy))
	put("windy tree", plate(null)).mesh = tree(custom(WINDY))
	get_child(-1).set_instance_shader_parameter("depth", -1.0)
	put("visual leaf", plate(visual(leaf.albedo_texture)))
	put("leaf from behind", plate(leaf)).rotation.x = PI

	var green := painted(Color(0, 1, 0, 0.5))
	green.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	green.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	put("overlaid", plate(red)).material_overlay = green
	put("grouped", Node3D.new()).add_to_group("winter_bare")
	get_child(-1).add_child(plate(red))
	put("layered", plate(red)).layers = 4
	put("water", plate(custom(WATER)))

	roofed("under a roof", red, plate(red))
	roofed("under a ceiling", red, plate(red)).rotation.x = PI
	roofed("under glass", red, plate(green))
	roofed("under a leaf", red, plate(leaf))
	roofed("under a windy leaf", red, plate(custom(WINDY)))
	roofed("under a body", red, plate(red))
	var body := RigidBody3D.new()
	body.freeze = true
	get_child(-1).add_child(body)
	get_child(-1).get_child(0).reparent(body, false)
	roofed("under a cloud", red, plate(red)).add_to_group("winter_no_shelter")
	roofed("under a lift", red, plate(red))
	put("fading", plate(painted(Color(0.6, 0, 0)))).mesh.material.distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_PIXEL_DITHER
	get_child(-1).mesh.material.distance_fade_min_distance = 30
	get_child(-1).mesh.material.distance_fade_max_distance = 40
	roofed("under another's roof", red, plate(red))
	put("under a late roof", plate(red))
	for name in ["late", "late cell", "outside"]:
		put(name, Node3D.new())


func put(title: String, node: Node3D) -> Node3D:
	places[title] = [places.size() % 8 * 3 - 10.5, places.size() / 8 * 3 - 9]
	node.position = at(title)
	node.name = title
	add_child(node)
	return node


func at(title: String, height := 0.0) -> Vector3:
	return Vector3(places[title][0], height, places[title][1])


func roofed(title: String, floor: Material, roof: MeshInstance3D) -> MeshInstance3D:
	roof.layers = HIDDEN
	roof.position.y = 2.0
	roof.scale *= 1.3
	put(title, plate(floor)).add_child(roof)
	return roof


static func painted(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	return material


# Its left half is a hole.
static func leaves(transparency: int) -> StandardMaterial3D:
	var image := Image.create_empty(32, 32, false, Image.FORMAT_RGBA8)
	image.fill_rect(Rect2i(16, 0, 16, 32), Color.WHITE)
	var material := painted(Color(0.6, 0, 0))
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.transparency = transparency as BaseMaterial3D.Transparency
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	return material


static func custom(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = code
	return material


static func visual(texture: Texture2D) -> ShaderMaterial:
	var shader := VisualShader.new()
	var nodes := [VisualShaderNodeTexture.new(), VisualShaderNodeVectorDecompose.new(), VisualShaderNodeFloatConstant.new()]
	nodes[0].texture = texture
	nodes[1].op_type = VisualShaderNodeVectorBase.OP_TYPE_VECTOR_4D
	nodes[2].constant = 0.5
	for index in 3:
		shader.add_node(VisualShader.TYPE_FRAGMENT, nodes[index], Vector2.ZERO, 2 + index)
	for link in [[2, 0, 3, 0], [3, 3, 0, 1], [4, 0, 0, 19]]:  # to the output's alpha and its scissor threshold
		shader.connect_nodes(VisualShader.TYPE_FRAGMENT, link[0], link[1], link[2], link[3])
	var material := ShaderMaterial.new()
	material.shader = shader
	return material


static func plate_mesh(material: Material, size := Vector2(2, 2), centre := Vector3.ZERO) -> PlaneMesh:
	var mesh := PlaneMesh.new()
	mesh.size = size
	mesh.center_offset = centre
	mesh.material = material
	return mesh


static func plate(material: Material, size := Vector2(2, 2)) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = plate_mesh(material, size)
	return node


# Two surfaces: a solid far half, and a near half of leaves.
func tree(leaf: Material) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	for half in 2:
		var arrays := plate_mesh(null, Vector2(2, 1), Vector3(0, 0, half - 0.5)).get_mesh_arrays()
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		mesh.surface_set_material(half, [red, leaf][half])
	return mesh


static func many(mesh: Mesh) -> MultiMeshInstance3D:
	var node := MultiMeshInstance3D.new()
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.mesh = mesh
	node.multimesh.instance_count = 1
	node.multimesh.set_instance_transform(0, Transform3D().translated(Vector3.UP))
	return node


static func gridded(mesh: Mesh) -> GridMap:
	var node := GridMap.new()
	node.mesh_library = MeshLibrary.new()
	node.mesh_library.create_item(3)
	node.mesh_library.set_item_mesh(3, mesh)
	node.cell_size = Vector3(3, 3, 3)
	node.cell_center_x = false
	node.cell_center_z = false
	node.set_cell_item(Vector3i.ZERO, 3)
	return node


# It is modelled far to one side, and only its bone brings it here.
static func skinned(original: Mesh) -> Skeleton3D:
	var node := MeshInstance3D.new()
	node.mesh = ArrayMesh.new()
	for surface in original.get_surface_count():
		var arrays := original.surface_get_arrays(surface)
		arrays[Mesh.ARRAY_VERTEX] = Transform3D().translated(Vector3(0, 0, 50)) * arrays[Mesh.ARRAY_VERTEX]
		arrays[Mesh.ARRAY_BONES] = PackedInt32Array([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])
		arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
		node.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		node.mesh.surface_set_material(surface, original.surface_get_material(surface))
	node.skeleton = ^".."
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("root")
	skeleton.set_bone_pose_position(0, Vector3(0, 0, -50))
	skeleton.add_child(node)
	return skeleton
