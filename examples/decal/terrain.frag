#version 120
#include "sun.glsl"

uniform sampler2D colorMap;
uniform sampler2D heightMap;
uniform vec3 skyColor;

varying vec2 v_uv;
varying vec3 v_normal;

void main()
{
    vec4 albedo = texture2D(colorMap, v_uv);
#if DECAL
    if (albedo.a < 0.5)
        discard;
#endif
    vec3 tilt = vec3(0.0, 0.02, 0.0);
#if USE_NORMAL_MAP
    float height = texture2D(heightMap, v_uv).r;
    tilt.x = height - texture2D(heightMap, v_uv + vec2(0.02, 0.0)).r;
    tilt.z = height - texture2D(heightMap, v_uv + vec2(0.0, 0.02)).r;
#endif
    vec3 normal = normalize(v_normal + tilt);
    vec3 bumplight = sunlight(normal);
    gl_FragColor = vec4(albedo.rgb * (skyColor + bumplight), 1.0);
}
