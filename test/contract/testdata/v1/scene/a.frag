#version 120
uniform sampler2D tile;
uniform vec3 tint;
varying float v_glow;
void main() {
  vec3 base = texture2D(tile, vec2(0.5)).rgb;
  vec3 lit = base * tint * GAIN;
#ifdef FOG
  lit = vec3(0.5);
#endif
  gl_FragColor = vec4(lit + v_glow, 1.0);
}
