@tool
extends Node3D
## Lays ${effect} on every mesh under this node's parent, and keeps their own materials.
##
## It works through the RenderingServer and through internal nodes, so none of it is saved with the level.

const Coats = preload("${name}_coats.gd")
const Piece = preload("${name}_piece.gd")
const Shelter = preload("${name}_shelter.gd")
const Trails = preload("${name}_trails.gd")
const Flakes = preload("${name}_flakes.gd")
const Suns = preload("${name}_suns.gd")

const OVERLAYS := &"shaderkit_overlays"
# Godot does not say when a node gets another mesh or material, or moves. So each frame looks at some in full, and
# glances at more.
const LOOKS := 16
const GLANCES := 200
const ROUND := 0.2  # seconds between two looks at one node, at least

## At 0, nothing is drawn. Level ground is covered by 0.6, and slopes fill after that.
@export_range(0.0, 1.0, 0.001) var amount := ${amount}
## Whether flakes fall around the camera.
@export var falling := ${falling}
## How it looks.
@export var material: ShaderMaterial

@export_group("Left bare")
## A node in this group stays bare, with all that is under it.
@export var bare_group := &"${prefix}_bare"
## So does a mesh that is on any of these layers.
@export_flags_3d_render var bare_layers := 0
## How much shows on skinned meshes, on a CharacterBody3D and on whatever leaves footprints, which would otherwise be
## lost against the ground.
@export_range(0.0, 1.0, 0.01) var character_cover := 0.35

@export_group("Shelter")
## The width of a texel of the shelter's map, and of its soft edge. The map has up to 2048 of them a side.
@export_range(0.01, 4.0, 0.001, "suffix:m") var shelter_texel := ${shelter_texel}
## A map from `shaderkit snow`, to use in place of a captured one.
@export var baked_shelter: Texture2D
## A node in this group gives no shelter, nor does anything under it.
@export var no_shelter_group := &"${prefix}_no_shelter"

@export_group("Footprints")
## The nodes in this group leave footprints.
@export var footprint_group := &"${prefix}_footprints"
@export_range(0.1, 120.0, 0.1, "or_greater", "suffix:s") var refill_time := 20.0

var _shaders: Coats.Shaders  # these outlive a stop, so that the next start need not compile them again
var _coats: Coats
var _twins := Piece.Twins.new()
var _shelter: Shelter
var _trails: Trails
var _flakes: Flakes
var _suns: Suns
var _pieces: Dictionary[Node, Piece] = {}
var _restless: Dictionary[Node, Piece] = {}  # those that need a look in every frame
var _to_look_at: Array[Piece] = []
var _since_round := 0.0
var _to_glance_at: Array[Piece] = []
var _other_levels := []  # the parents of the other overlays
var _added: Array[Node] = []
var _standings: Dictionary[Node, int] = {}


func _enter_tree() -> void:
	add_to_group(OVERLAYS)


func _exit_tree() -> void:
	_stop()


# Its scene has this run after the game has added and moved things, and in a pause too.
func _process(delta: float) -> void:
	if not material or not material.shader or not is_visible_in_tree():
		_stop()
		return
	if _coats and _coats.material != material:
		_stop()
	if not _coats:
		_start()
	if _coats.is_on != (amount > 0.0):
		_coats.is_on = amount > 0.0
		for piece: Piece in _pieces.values():
			piece.put_on()
	_coats.share({level_amount = amount})
	_look_around(delta)
	if not _coats.is_on:  # it stays ready, so that the first snow of a game makes no hitch
		_flakes.update(0.0, Vector2.ZERO, 0.0, get_world_3d())
		return

	var camera := _camera()
	var eye := camera.global_position if camera else global_position
	var seconds := 0.0 if get_tree().paused else delta
	_coats.follow_materials()
	_coats.share({sun_limit = _suns.limit(get_world_3d(), camera)})
	_coats.share(_shelter.update(_coats.slant(), shelter_texel, baked_shelter, eye, delta))
	_coats.share(_trails.update(_walkers(), _shelter, eye, seconds, refill_time))
	_flakes.update(amount if falling else 0.0, _coats.slant(), seconds, get_world_3d())


## Captures the shelter again in the next frame, from all that stands then. Without this, the node takes some frames to
## notice a change, and waits for what is new or has moved to stand still.
func capture() -> void:
	if _coats:
		_forget()
		_take_added(false)
		for piece: Piece in _pieces.values():
			piece.settle()
			_look_at(piece)
		_shelter.capture()


## The map of the shelter, as `shaderkit snow` bakes it. It is null until a frame with snow has been drawn.
func get_shelter_image() -> Image:
	return _shelter.to_image() if _coats else null


func _start() -> void:
	if not _shaders or _shaders.own != material.shader:
		_shaders = Coats.Shaders.new(material.shader)
	_coats = Coats.new(material, _shaders)
	_coats.is_on = amount > 0.0
	_shelter = Shelter.new()
	_trails = Trails.new()
	_flakes = Flakes.new(_coats)
	_suns = Suns.new(get_tree().root)
	# These lie outside the level, where no navigation bake or export finds them, and are drawn before it.
	for helper: Viewport in [_shelter, _trails]:
		get_tree().root.add_child(helper, false, INTERNAL_MODE_BACK)
		RenderingServer.viewport_set_parent_viewport(helper.get_viewport_rid(), get_viewport().get_viewport_rid())
	_added.assign([get_parent()] + get_parent().find_children("*", "Node3D", true, false))
	_forget()
	_take_added(false)
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)
	RenderingServer.frame_pre_draw.connect(_before_drawing)


func _stop() -> void:
	if not _coats:
		return
	get_tree().node_added.disconnect(_on_node_added)
	get_tree().node_removed.disconnect(_on_node_removed)
	RenderingServer.frame_pre_draw.disconnect(_before_drawing)
	for piece: Piece in _pieces.values():
		piece.release()
	for collection: Variant in [_pieces, _restless, _to_look_at, _to_glance_at, _added, _standings]:
		collection.clear()
	_shelter.queue_free()
	_trails.queue_free()
	_flakes = null
	_suns = null
	_coats.share({level_amount = 0.0})
	_coats = null


func _on_node_added(node: Node) -> void:
	if Piece.has_meshes(node) and get_parent().is_ancestor_of(node):
		_added.append(node)


func _on_node_removed(node: Node) -> void:
	_standings.erase(node)
	if _pieces.has(node):
		_pieces[node].release()
		_pieces.erase(node)
		_restless.erase(node)


func _before_drawing() -> void:
	for piece: Piece in _restless.values():
		piece.follow()


func _take_added(are_new: bool) -> void:
	var nodes := _added
	_added = []
	for node: Variant in nodes:
		if is_instance_valid(node) and Piece.has_meshes(node) and node.is_inside_tree() and not _pieces.has(node):
			if get_parent() == node or get_parent().is_ancestor_of(node):
				_pieces[node] = Piece.new(node, _coats, _twins, _shelter, are_new)
				_look_at(_pieces[node])


func _look_around(seconds: float) -> void:
	_since_round += seconds
	if _to_look_at.is_empty() and _since_round >= ROUND:
		_since_round = 0.0
		_to_look_at.assign(_pieces.values())
		_forget()
	if _to_glance_at.is_empty():
		_to_glance_at.assign(_pieces.values())
	for piece: Piece in _restless.values():
		if piece.pass_time(seconds):
			_look_at(piece)
	_take_added(true)
	for turn in mini(LOOKS, _to_look_at.size()):
		_look_at(_to_look_at.pop_back())
	for turn in mini(GLANCES, _to_glance_at.size()):
		var piece: Piece = _to_glance_at.pop_back()
		if piece.node and piece.glance():
			_look_at(piece)


func _forget() -> void:
	_standings.clear()
	_coats.forget()
	_twins.forget()
	_other_levels = get_tree().get_nodes_in_group(OVERLAYS).map(func(one: Node) -> Node: return one.get_parent())


func _look_at(piece: Piece) -> void:
	if piece.node:
		piece.update(_standing(piece.node), bare_layers, character_cover)
		if piece.is_restless():
			_restless[piece.node] = piece
		else:
			_restless.erase(piece.node)


# What a node takes from those above it, as Piece's flags.
func _standing(node: Node) -> int:
	var flags := 0
	if node != get_parent():
		var above := node.get_parent()
		if not _standings.has(above):
			_standings[above] = _standing(above)
		flags = _standings[above]
		if node in _other_levels:
			flags |= Piece.BARE | Piece.FOREIGN
		if node is Viewport and node.find_world_3d() != get_world_3d():
			flags |= Piece.BARE | Piece.FOREIGN | Piece.OPEN
	if node.is_in_group(bare_group):
		flags |= Piece.BARE
	if node.is_in_group(no_shelter_group):
		flags |= Piece.OPEN
	if node is CharacterBody3D or node.is_in_group(footprint_group):
		flags |= Piece.BODY | Piece.CHARACTER
	elif Piece.is_body(node):
		flags |= Piece.BODY
	return flags


func _walkers() -> Array[Node]:
	return get_tree().get_nodes_in_group(footprint_group).filter(func(node: Node) -> bool: return node is Node3D)


func _camera() -> Camera3D:
	if Engine.is_editor_hint():  # an exported game has no EditorInterface to name
		return Engine.get_singleton(&"EditorInterface").get_editor_viewport_3d().get_camera_3d()
	return get_viewport().get_camera_3d()
