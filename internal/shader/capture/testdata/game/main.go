// A game that draws with Kage in every way that a capture must follow.
package main

import (
	"embed"
	"image"
	"image/color"
	"log"
	"path"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
)

//go:embed shaders
var sources embed.FS

const inline = `package main

var Steps [2]int
var Turn mat2
var Forgotten float

func Fragment(dstPos vec4, srcPos vec2, color vec4) vec4 {
	if color.r > 0.6 {
		discard()
	}
	texel := imageSrc0At(srcPos)
	return texel*color + vec4(Turn*vec2(float(Steps[1]))/100, Forgotten, 0)
}
`

type game struct {
	tick      int
	shaders   []*ebiten.Shader
	triangles *ebiten.Shader
	images    [4]*ebiten.Image
	souvenir  *ebiten.Image // of an earlier frame
}

func (g *game) Update() error {
	g.tick++
	return nil
}

func (g *game) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{20, 40, uint8(g.tick), 255})
	if g.tick == 40 {
		g.souvenir.DrawImage(screen, nil)
	}
	if g.tick > 40 {
		screen.DrawImage(g.souvenir, nil)
	}
	vector.StrokeLine(screen, 0, 0, 30, 30, 2, color.White, true)
	for i, s := range g.shaders {
		op := &ebiten.DrawRectShaderOptions{Images: g.images}
		op.Uniforms = map[string]any{"Time": float32(g.tick) / 60, "Cursor": []float32{20, 9}, "Center": []float32{8.5, 8.5}}
		op.GeoM.Translate(float64(i%4*32), float64(i/4*32))
		screen.DrawRectShader(32, 32, s, op)
	}
	corner := screen.SubImage(image.Rect(96, 96, 128, 128)).(*ebiten.Image)
	corner.DrawTrianglesShader([]ebiten.Vertex{
		{DstX: 96, DstY: 96, SrcX: 8, SrcY: 8, ColorG: 1, ColorA: 1},
		{DstX: 128, DstY: 96, SrcX: 40, SrcY: 8, ColorR: 1, ColorA: 0.5},
		{DstX: 96, DstY: 128, SrcX: 8, SrcY: 40, ColorB: 1, ColorA: 1},
	}, []uint16{0, 1, 2}, g.triangles, &ebiten.DrawTrianglesShaderOptions{
		Images: [4]*ebiten.Image{g.images[0]}, Blend: ebiten.BlendLighter,
		Uniforms: map[string]any{"Steps": []int{3, -7}, "Turn": []float32{-1, -2, 0, -1}},
	})
}

func (g *game) Layout(_, _ int) (int, int) { return 128, 128 }

func compile(source []byte, err error) *ebiten.Shader {
	if err != nil {
		log.Fatal(err)
	}
	s, err := ebiten.NewShader(source)
	if err != nil {
		log.Fatal(err)
	}
	return s
}

func main() {
	g := &game{triangles: compile([]byte(inline), nil), souvenir: ebiten.NewImage(128, 128)}
	entries, _ := sources.ReadDir("shaders")
	for _, e := range entries {
		g.shaders = append(g.shaders, compile(sources.ReadFile(path.Join("shaders", e.Name()))))
	}
	for i := range g.images {
		sheet := image.NewNRGBA(image.Rect(0, 0, 48, 48))
		for k := range sheet.Pix {
			sheet.Pix[k] = byte(k*(37+i) + k/7)
		}
		g.images[i] = ebiten.NewImageFromImage(sheet).SubImage(image.Rect(8, 8, 40, 40)).(*ebiten.Image)
	}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
}
