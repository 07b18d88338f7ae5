package shader_test

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
)

// These restage two reports in Ebitengine's tracker; docs/desyncs.md lists them.

func TestASpriteFarIntoAnAtlasNeedsHighPrecision(t *testing.T) {
	broken := quad(`#version 100
precision mediump float;
varying highp vec2 uv;
uniform sampler2D atlas;
uniform float left;
void main() {
  float column = floor(uv.x * 8.0);
  float nudged = (left + column + 0.25) / 4096.0;
  gl_FragColor = texture2D(atlas, vec2(nudged, 0.5));
}`, `"uniforms": {"left": 4000}, "textures": {"atlas": "atlas.png"},`)
	broken["atlas.png"] = pngOf(t, slices.Repeat([]color.NRGBA{{R: 255, A: 255}, {B: 255, A: 255}}, 2048)...)
	b, err := broken.open(t).BisectHalf(t.Context())
	gametest.Must(t, err)
	wantFindings(t, b.Findings, "divergence a.frag:8 nudged")

	b, err = broken.with(t, "a.frag", "mediump", "highp").open(t).BisectHalf(t.Context())
	gametest.Must(t, err)
	wantFindings(t, b.Findings)
}

func TestANaNInAVertexThatAShaderBranchesOn(t *testing.T) {
	const corners = `"vertices": [[0,0,0,0,1,1,1,1,X,0,0,0], [8,0,0,0,1,1,1,1,X,0,0,0], [0,8,0,0,1,1,1,1,X,0,0,0]],`
	scene := func(custom string) files {
		return kageScene(`//kage:unit pixels
package main
func Fragment(dst vec4, src vec2, tint vec4, custom vec4) vec4 {
	mode := custom.x
	if mode >= 0 {
		return tint
	}
	return vec4(0)
}`, strings.ReplaceAll(corners, "X", custom))
	}
	c := scene(`"NaN"`).check(t)
	wantFindings(t, c.Findings, "shader-nan a.kage:4 mode")
	if len(c.Findings) > 0 && !slices.Contains(c.Findings[0].Details, "the draw is given NaN in the custom values of vertex 0") {
		t.Errorf("the details are %q", c.Findings[0].Details)
	}
	wantFindings(t, scene("1").check(t).Findings)
}
