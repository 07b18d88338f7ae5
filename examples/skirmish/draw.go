package main

import (
	"fmt"
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/reprise/reprise/examples/skirmish/sim"
)

const shapeSize = 96

var (
	square = shape(func(_, _ int) bool { return true })
	disc   = shape(func(x, y int) bool { return x*x+y*y < shapeSize*shapeSize/4 })

	sideColors = [...]color.RGBA{sim.Blue: {90, 160, 255, 255}, sim.Red: {255, 100, 90, 255}}
)

// shape makes a white shape out of the points, from its middle, that are inside it.
func shape(inside func(x, y int) bool) *ebiten.Image {
	img := image.NewRGBA(image.Rect(0, 0, shapeSize, shapeSize))
	for y := range shapeSize {
		for x := range shapeSize {
			if inside(x-shapeSize/2, y-shapeSize/2) {
				img.Set(x, y, color.White)
			}
		}
	}
	return ebiten.NewImageFromImage(img)
}

// stamp draws a shape of the given size in pixels, centred on a place in the field.
func stamp(screen, shape *ebiten.Image, at sim.Point, w, h float64, tint color.RGBA) {
	var op ebiten.DrawImageOptions
	op.GeoM.Scale(w/shapeSize, h/shapeSize)
	op.GeoM.Translate(float64(at.X)/sim.Pixel-w/2, float64(at.Y)/sim.Pixel-h/2)
	op.ColorScale.ScaleWithColor(tint)
	screen.DrawImage(shape, &op)
}

// Draw implements ebiten.Game.
func (g *Game) Draw(screen *ebiten.Image) {
	const hill = 2 * sim.HillRadius / sim.Pixel
	w := g.World
	screen.Fill(color.RGBA{34, 58, 40, 255})
	stamp(screen, disc, sim.Hill, hill, hill, color.RGBA{74, 96, 52, 255})
	if g.Me != sim.Spectator {
		stamp(screen, square, w.Rally[g.Me], 2, 12, color.RGBA{255, 255, 255, 255})
	}
	for _, u := range w.Units {
		stats, tint, body := u.Kind.Stats(), sideColors[u.Side], square
		if u.Kind == sim.Archer {
			body = disc
		}
		if u.Rest > stats.Rest-4 { // it has just struck
			tint = color.RGBA{255, 245, 200, 255}
		}
		size := 4 + 5*float64(u.HP)/float64(stats.HP)
		if !w.Visible(&u) { // in the fog
			tint = color.RGBA{tint.R / 2, tint.G / 2, tint.B / 2, 160}
		}
		if u.ID == g.Hovered {
			size += 4
		}
		stamp(screen, body, u.Pos, size, size, tint)
	}
	for side, score := range w.Score {
		at := sim.Point{X: sim.Width / 2, Y: sim.Height - int32(10-5*side)*sim.Pixel}
		stamp(screen, square, at, width*float64(score)/sim.Goal, 4, sideColors[side])
	}
	ebitenutil.DebugPrint(screen, fmt.Sprintf("click to move; hold the hill  %d:%d", w.Wins[sim.Blue], w.Wins[sim.Red]))
}
