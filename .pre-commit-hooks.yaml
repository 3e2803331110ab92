# Each looks at the whole game: a deleted texture breaks a material that no commit names.
- id: shaderkit-check
  name: shaderkit check
  description: Find what is wrong with a Godot game's shaders and materials.
  entry: shaderkit check
  language: python
  pass_filenames: false
  always_run: true
- id: shaderkit-verify
  name: shaderkit verify
  description: Check what built shaders and tracked materials draw.
  entry: shaderkit verify
  language: python
  pass_filenames: false
  always_run: true
