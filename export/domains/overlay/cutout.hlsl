sampler2D _CutoutMap;
@if not urp
float4 _CutoutMap_ST;
float _CutoutLevel;
float _Cull;
@end

// 0 in the holes of the material beneath.
float solid_at(float2 uv) {
    return step(_CutoutLevel, tex2D(_CutoutMap, uv * _CutoutMap_ST.xy + _CutoutMap_ST.zw).a);
}

// A leaf's back has the opposite normal.
float3 seen_side(float3 position, float3 normal) {
    return _Cull == 0.0 && dot(normal, _WorldSpaceCameraPos - position) < 0.0 ? -normal : normal;
}
