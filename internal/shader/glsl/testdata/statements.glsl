#version 330 core
precision mediump float;
struct Light { vec3 color; mat2x3 turn[2]; };
const int N = 1 + 1;
uniform Light lights[N];
uniform Block { ivec2 size; } block;
flat in vec2 a;
layout(location = 0) out vec4 color;
invariant color;
float f(float x) { return x * 2.0; }
void g(inout Light l, out float y) { l.color.rg += a; y = modf(a.x, y); }
void main() {
  Light l = lights[1];
  float s, w[] = float[](1.0, 2e-1);
  for (int i = 0; i < w.length(); i++) { if (i > 0) continue; else g(l, w[i]); }
  do { s = s > 0.0 ? -s : f(s++); } while (s < 1.0);
  while (!(s == 0.0)) discard;
  switch (block.size[0]) { case 1: break; default: return; }
  color = vec4(l.color, (s, 1.0));
}
