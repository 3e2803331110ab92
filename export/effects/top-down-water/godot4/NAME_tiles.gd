extends RefCounted
## Paints a mask from the pictures of tiles, so that the shore follows the art and not the grid.

const MARGIN := 32  # pixels of land around a layer that holds only water
const MOST_PIXELS := 8000000.0

var mask: Image
## What the mask covers, in the water layer's coordinates.
var bounds: Rect2

var _shrink := 1.0
var _sheets: Dictionary[Texture2D, Image] = {}


## A river leaves by the side `outlet`, such as SIDE_RIGHT. -1 is none, and 4 is the longer way.
func _init(water: TileMapLayer, land: Array[TileMapLayer], outlet: int) -> void:
	var cells := water.get_used_cells()
	var tile := Vector2(water.tile_set.tile_size)
	bounds = Rect2(water.map_to_local(cells[0] if cells else Vector2i.ZERO) - 0.5 * tile, tile)
	for cell in cells:
		bounds = bounds.merge(Rect2(water.map_to_local(cell) - 0.5 * tile, tile))
	var is_marked := water.tile_set.get_custom_data_layer_by_name("water") >= 0
	if land.is_empty() and not is_marked:
		if outlet == 4:
			outlet = SIDE_RIGHT if bounds.size.x >= bounds.size.y else SIDE_BOTTOM
		for side in 4:
			bounds = bounds.grow_side(side, 0 if side == outlet else MARGIN)
	_shrink = nearest_po2(ceili(sqrt(bounds.get_area() / MOST_PIXELS)))
	var size := Vector2i((bounds.size / _shrink).ceil())
	mask = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	if is_marked:
		cells = cells.filter(_is_water.bind(water))
	_stamp(water, cells, Transform2D.IDENTITY, Color.WHITE)
	for layer in land:
		var to_water := water.global_transform.affine_inverse() * layer.global_transform
		_stamp(layer, layer.get_used_cells(), to_water, Color.TRANSPARENT)


## A cell's texture, the region of it, and the transform of that from its centre into the layer.
## It is empty if the cell has no picture.
static func picture_of(layer: TileMapLayer, cell: Vector2i) -> Array:
	var data := _data_of(layer, cell)
	if not data:
		return []
	var source: TileSetAtlasSource = layer.tile_set.get_source(layer.get_cell_source_id(cell))
	var turned := Transform2D.IDENTITY
	if data.transpose != layer.is_cell_transposed(cell):
		turned = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	var flip := Vector2(
		-1 if data.flip_h != layer.is_cell_flipped_h(cell) else 1,
		-1 if data.flip_v != layer.is_cell_flipped_v(cell) else 1
	)
	turned = turned.scaled(flip).translated(layer.map_to_local(cell) - Vector2(data.texture_origin))
	return [source.texture, source.get_tile_texture_region(layer.get_cell_atlas_coords(cell)), turned]


# A level may still have cells whose tiles were deleted, and Godot reports each question about one.
static func _data_of(layer: TileMapLayer, cell: Vector2i) -> TileData:
	var id := layer.get_cell_source_id(cell)
	var source := layer.tile_set.get_source(id) if layer.tile_set.has_source(id) else null
	var place := layer.get_cell_atlas_coords(cell)
	if not (source is TileSetAtlasSource and source.texture and source.has_tile(place)):
		return null
	var exists := source.has_alternative_tile(place, layer.get_cell_alternative_tile(cell))
	return layer.get_cell_tile_data(cell) if exists else null


static func _is_water(cell: Vector2i, layer: TileMapLayer) -> bool:
	var data := _data_of(layer, cell)
	return data and data.get_custom_data("water")


func _stamp(layer: TileMapLayer, cells: Array, to_water: Transform2D, paint: Color) -> void:
	var stamps := {}
	for cell: Vector2i in cells:
		var picture := picture_of(layer, cell)
		if picture.is_empty():
			continue
		var placed: Transform2D = to_water * picture[2]
		var key := [picture[0], picture[1], placed.x, placed.y]
		if not stamps.has(key):
			var shape := _shape(picture[0], picture[1], placed)
			var ink: Image = shape.duplicate()
			ink.fill(paint)
			stamps[key] = [ink, shape]
		var size: Vector2i = stamps[key][0].get_size()
		var corner := ((placed.origin - bounds.position) / _shrink - 0.5 * size).round()
		mask.blit_rect_mask(stamps[key][0], stamps[key][1], Rect2i(Vector2i.ZERO, size), corner)


func _shape(texture: Texture2D, region: Rect2i, placed: Transform2D) -> Image:
	if not _sheets.has(texture):
		_sheets[texture] = texture.get_image()
		_sheets[texture].decompress()
		_sheets[texture].convert(Image.FORMAT_RGBA8)
	var shape := _sheets[texture].get_region(region)
	if absf(placed.x.y) > absf(placed.x.x):
		shape.rotate_90(CLOCKWISE)
		shape.flip_x()
	if placed.x.x + placed.y.x < 0.0:
		shape.flip_x()
	if placed.x.y + placed.y.y < 0.0:
		shape.flip_y()
	var size := (placed.basis_xform(region.size).abs() / _shrink).ceil()
	shape.resize(int(size.x), int(size.y), Image.INTERPOLATE_NEAREST)
	return shape
