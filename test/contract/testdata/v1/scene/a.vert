#version 120
attribute vec2 a_vertex;
attribute float a_glow;
varying float v_glow;
void main() {
  v_glow = a_glow;
  gl_Position = vec4(a_vertex, 0.0, 1.0);
}
