"""Files for the terrain tools Terrain3D and HTerrain."""
