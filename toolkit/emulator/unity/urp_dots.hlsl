// For URP's DOTS.hlsl, which holds only pragmas. There is one instance, so the variant is never run.
#pragma multi_compile _ DOTS_INSTANCING_ON
