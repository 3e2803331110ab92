// What `verify` holds the exported shaders to: the effect with no engine around it. NumPy works out its inputs.
shader_type spatial;

@include godot.glsl
