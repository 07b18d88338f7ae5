package main

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
)

const spriteRadius = 32

var (
	ball = sprite(func(x, y float64) bool { return x*x+y*y < 1 })
	dart = sprite(func(x, y float64) bool { return math.Abs(y) < (1-x)*0.4 && x > math.Abs(y)*-0.6-0.5 })
)

// sprite makes a white shape out of the points from -1 to 1 that are inside it.
func sprite(inside func(x, y float64) bool) *ebiten.Image {
	img := image.NewRGBA(image.Rect(0, 0, 2*spriteRadius, 2*spriteRadius))
	for y := range 2 * spriteRadius {
		for x := range 2 * spriteRadius {
			if inside((float64(x)+0.5)/spriteRadius-1, (float64(y)+0.5)/spriteRadius-1) {
				img.Set(x, y, color.White)
			}
		}
	}
	return ebiten.NewImageFromImage(img)
}

func (b *Body) draw(screen, shape *ebiten.Image, scale, angle float64, tint color.RGBA) {
	var op ebiten.DrawImageOptions
	op.GeoM.Translate(-spriteRadius, -spriteRadius)
	op.GeoM.Scale(scale*b.Radius/spriteRadius, scale*b.Radius/spriteRadius)
	op.GeoM.Rotate(angle)
	op.GeoM.Translate(b.Pos.X, b.Pos.Y)
	op.ColorScale.ScaleWithColor(tint)
	screen.DrawImage(shape, &op)
}

// Draw implements ebiten.Game.
func (g *Game) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{12, 14, 32, 255})
	for _, comet := range g.Comets {
		comet.draw(screen, ball, 1, 0, color.RGBA{130, 150, 190, 255})
	}
	for i := range g.Sparks {
		g.Sparks[i].draw(screen, ball, 1, 0, color.RGBA{255, 150, 60, 255})
	}
	for i := range g.Shots {
		g.Shots[i].draw(screen, ball, 1, 0, color.RGBA{255, 240, 120, 255})
	}
	if g.Shield/6%2 == 0 {
		g.Ship.draw(screen, dart, 1.6, g.Heading, color.RGBA{110, 255, 190, 255})
	}
	ebitenutil.DebugPrint(screen, fmt.Sprintf("score %d  best %d  lives %d", g.Score, g.Best, g.Lives))
}
