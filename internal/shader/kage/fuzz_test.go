//go:build linux

package kage

import (
	"testing"

	"github.com/reprise/reprise/internal/shader/glsl"
)

const everything = `//kage:unit pixels
package main
var Tint vec4
var Weights [2]float
const n = 2
func pair(a float) (x float, y float) {
	x = a
	return x, 1.0e20
}
func Fragment(at vec4, src vec2) vec4 {
	var w [n]float
	a, b := pair(at.x)
	for i := 0; i < n; i++ {
		w[i] = Weights[i] * b
	}
	if c := a; c > 1 {
		discard()
	} else if a < 0 {
		w = [2]float{1, 2}
	} else {
		a++
	}
	return imageSrc0At(src) * Tint * w[0]
}
`

// FuzzCompile takes any text through all that is done before a driver sees it.
func FuzzCompile(f *testing.F) {
	f.Add(everything, 14, "w[0] + a")
	f.Add("package main\nvar A float\nfunc Fragment() vec4 {\n\treturn vec4(1 / A)\n}\n", 4, "A")
	f.Fuzz(func(t *testing.T, src string, line int, expression string) {
		s, err := Compile("a.kage", src, 0, "")
		if err != nil {
			return
		}
		unit, err := glsl.Parse(s.Fragment)
		if err != nil {
			return // the engine writes some GLSL that no driver takes
		}
		for _, site := range unit.Sites() {
			if site.Pos.Line > 0 && s.FunctionAt(site.Pos.Line) == "" {
				t.Errorf("%+v is in no function", site)
			}
		}
		unit.Instrument(glsl.Options{Observe: glsl.Tracing, Swap: true})
		_, _ = Compile("a.kage", src, line, expression)
	})
}
