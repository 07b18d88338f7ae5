#version 120
// One shader serves the terrain and the decals that are laid on it.

uniform mat4 viewProjection;

attribute vec3 a_vertex;
attribute vec3 a_normal;
attribute vec2 a_uv;

varying vec2 v_uv;
varying vec3 v_normal;

void main()
{
    v_uv = a_uv;
#if USE_NORMAL_MAP
    v_normal = a_normal;
#else
    v_normal = vec3(0.0, 1.0, 0.0);
#endif
    gl_Position = viewProjection * vec4(a_vertex, 1.0);
}
