Fragment fragment;
fragment.position = IN.position; @if fragment.position
fragment.step_x = ddx(IN.position); @if fragment.step_x
fragment.step_y = ddy(IN.position); @if fragment.step_y
fragment.normal = flip_x(normalize(normal)); @if not raw
fragment.normal = flip_x(normal); @if raw
fragment.local_position = IN.local_position; @if fragment.local_position
fragment.origin = to_world(float3(0.0, 0.0, 0.0), 1.0); @if fragment.origin
fragment.up = to_world(float3(0.0, 1.0, 0.0), 0.0); @if fragment.up
fragment.front = to_world(float3(0.0, 0.0, 1.0), 0.0); @if fragment.front
fragment.camera = flip_x(_WorldSpaceCameraPos); @if fragment.camera
fragment.uv = IN.texcoords.xy; @if fragment.uv
fragment.uv2 = IN.texcoords.zw; @if fragment.uv2
fragment.color = IN.vertex_color; @if fragment.color
fragment.custom = IN.custom; @if fragment.custom
fragment.time = _Time.y; @if fragment.time
fragment.srgb = false; @if fragment.srgb

Surface surface = shade(fragment);
surface.albedo = FROM_LINEAR(surface.albedo); @if not raw
surface.emission = FROM_LINEAR(surface.emission); @if surface.emission and not raw
