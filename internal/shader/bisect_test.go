package shader_test

import (
	"image/color"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
	"github.com/reprise/reprise/internal/shader"
)

func wantCures(t *testing.T, b *shader.Bisection, want string) {
	t.Helper()
	var names []string
	for _, c := range b.Cures {
		names = append(names, c.Name)
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the cures are %q, want %q", got, want)
	}
}

const lit = `#version 120
varying vec2 uv;
uniform float gain, unused;
uniform vec3 tint;
uniform sampler2D tex;
float shade(float d) {
  return d * d;
}
void main() {
  float idle = unused * 2.0;
  float near = shade(uv.x * gain);
  float far = uv.y * 0.5;
  vec3 color = tint * (near + far);
#ifdef DIM
  color *= 0.5;
#endif
  if (uv.x > 0.5) color += texture2D(tex, uv).rgb;
  gl_FragColor = vec4(color, 1.0);
}`

func TestBisectTwoScenes(t *testing.T) {
	good := quad(lit, `"uniforms": {"gain": 0.8, "unused": 1, "tint": [1, 0.5, 0.2]}, "textures": {"tex": "t.png"},`)
	good["t.png"] = pngOf(t, color.NRGBA{40, 50, 60, 255})
	noisy := good.with(t, "scene.json", `"unused": 1`, `"unused": 2`)
	repainted := maps.Clone(noisy)
	repainted["t.png"] = pngOf(t, color.NRGBA{90, 50, 60, 255})
	for name, c := range map[string]struct {
		bad   files
		cures string
		want  []string
	}{
		"same":      {noisy, "", nil},
		"uniform":   {noisy.with(t, "scene.json", "0.8", "0.4"), "color near shade() d gain", []string{"divergence a.frag:11 gain"}},
		"unset":     {noisy.with(t, "scene.json", `"gain": 0.8,`, ""), "color near shade() d gain", []string{"shader-unset a.frag:11 gain"}},
		"texture":   {repainted, "color tex", []string{"divergence a.frag:17 tex"}},
		"define":    {noisy.with(t, "scene.json", `"size"`, `"defines": {"DIM": 1}, "size"`), "color DIM", []string{"divergence a.frag:14 DIM DIM=1"}},
		"edit":      {noisy.with(t, "a.frag", "d * d", "d * d * d"), "color near shade()", []string{"divergence a.frag:7 shade()"}},
		"added":     {noisy.with(t, "a.frag", "0.5;\n", "0.5;\n  far += 0.2;\n"), "color far", []string{"divergence a.frag:13 far"}},
		"vertex":    {noisy.with(t, "a.vert", "p * 0.5", "p * 0.4"), "color uv", []string{"divergence a.vert:5 uv"}},
		"condition": {noisy.with(t, "a.frag", "uv.x > 0.5", "uv.x > 0.7"), "", []string{"divergence a.frag:17 if"}},
		"two edits": {
			noisy.with(t, "a.frag", "d * d", "d").with(t, "a.frag", "uv.y * 0.5", "uv.y"), "color shade() far",
			[]string{"divergence a.frag:7 shade()", "divergence a.frag:12 far"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, err := c.bad.open(t).BisectAgainst(t.Context(), good.open(t))
			gametest.Must(t, err)
			wantFindings(t, b.Findings, c.want...)
			// How many writes of color cure depends on the pixel.
			b.Cures = slices.CompactFunc(b.Cures, func(a, b shader.Cure) bool { return a.Name == b.Name })
			wantCures(t, b, c.cures)
		})
	}
}

func TestBisectKage(t *testing.T) {
	good := kageScene(`//kage:unit pixels
package main
var Radius float
func Fragment(at vec4) vec4 {
	d := length(at.xy)
	fade := d / Radius
	return vec4(fade)
}`, `"uniforms": {"Radius": 9},`)
	b, err := good.with(t, "scene.json", "9", "5").open(t).BisectAgainst(t.Context(), good.open(t))
	gametest.Must(t, err)
	wantCures(t, b, "fade Radius")
	wantFindings(t, b.Findings, "divergence a.kage:6 Radius")
	b, err = good.open(t).Bisect(t.Context())
	gametest.Must(t, err)
	wantFindings(t, b.Findings)
}

func TestBisectHalf(t *testing.T) {
	waves := quad(`#version 100
precision mediump float;
varying vec2 uv;
uniform float time;
void main() {
  float shade = uv.y * 0.5;
  float phase = time + uv.x * 6.0;
  gl_FragColor = vec4(sin(phase) * 0.5 + 0.5, shade, 0.0, 1.0);
}`, `"uniforms": {"time": 5000},`)
	for name, c := range map[string]struct {
		files files
		want  []string
	}{
		"late":     {waves, []string{"divergence a.frag:7 phase"}},
		"early":    {waves.with(t, "scene.json", "5000", "1"), nil},
		"highp":    {waves.with(t, "a.frag", "mediump", "highp"), nil},
		"overflow": {waves.with(t, "scene.json", "5000", "1").with(t, "a.frag", "uv.y * 0.5", "length(uv * 900.0 * 900.0) / 1e6"), []string{"shader-nan a.frag:6 shade"}},
	} {
		t.Run(name, func(t *testing.T) {
			b, err := c.files.open(t).BisectHalf(t.Context())
			gametest.Must(t, err)
			wantFindings(t, b.Findings, c.want...)
		})
	}
}
