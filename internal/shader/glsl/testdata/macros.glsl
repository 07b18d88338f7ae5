#version 120
#extension GL_ARB_draw_buffers : enable
#include "sun.glsl"
#define JOIN(a, b) a##b
#define TWICE(x) ((x) + \
  (x))
#if defined(USE) && (USE > 0 || !defined N) ? 1 << 2 : 7 % 3
#define N 3 /* lights */
#elif __VERSION__ == 100
#error too old
#else
#undef USE
#endif
varying vec2 a;
float f(float x) { return TWICE(TWICE(x)); }
void main() {
  float JOIN(v, 1)[N];
  v1[0] = f(a.x); // __LINE__
  gl_FragData[0] = vec4(v1[0]) * gl_ModelViewMatrix + ftransform();
}
