package shader

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/reprise/reprise/internal/shader/gl"
	"github.com/reprise/reprise/internal/shader/glsl"
	"github.com/reprise/reprise/internal/shader/paint"
)

// Render draws the scene in full precision, blending if it says so.
func (dr *Draw) Render(ctx context.Context) (*paint.Picture, error) {
	if err := dr.loopsEnd(ctx); err != nil {
		return nil, err
	}
	if dr.units[glsl.Fragment].HasLoops() {
		// The program that has just watched the loops draws the same picture, and spares a compile.
		return dr.drawWith(ctx, dr.through(glsl.Fragment, glsl.Options{}).program(), dr.Scene.Blend.GL())
	}
	return dr.plain(ctx, dr.Scene.Blend.GL())
}

// RenderHalf draws the scene in half precision, wherever a phone could use it.
func (dr *Draw) RenderHalf(ctx context.Context) (*paint.Picture, error) {
	if err := dr.loopsEnd(ctx); err != nil {
		return nil, err
	}
	return dr.through(glsl.Fragment, glsl.Options{Half: true}).picture(ctx, dr.Bounds(), glsl.Query{Halved: glsl.EveryLine})
}

// plain draws the scene with nothing added to its shaders.
func (dr *Draw) plain(ctx context.Context, blend *gl.Blend) (*paint.Picture, error) {
	return dr.drawWith(ctx, gl.Program{Vertex: dr.units[glsl.Vertex].Precise().Code, Fragment: dr.units[glsl.Fragment].Precise().Code}, blend)
}

func (dr *Draw) drawWith(ctx context.Context, p gl.Program, blend *gl.Blend) (*paint.Picture, error) {
	state := dr.state
	state.Program = p
	if state.Blend = blend; blend == nil {
		state.Background = nil
	}
	pixels, err := dr.debugger.gl().Draw(ctx, state, dr.pass(spot{pixels: dr.Bounds()}, glsl.Query{}))
	if err != nil {
		return nil, lens{Draw: dr}.failed(ctx, err)
	}
	return dr.upright(pixels[0], dr.Bounds().Size()), nil
}

// ErrEndless is wrapped by the error for a loop that was stopped.
var ErrEndless = errors.New("a loop was stopped")

// loopsEnd returns an error if some loop turns too often. Left alone, a GPU
// would hang, and Mesa's software driver would quietly draw a wrong picture.
func (dr *Draw) loopsEnd(ctx context.Context) error {
	if dr.ends {
		return nil
	}
	if dr.units[glsl.Vertex].HasLoops() {
		l := dr.through(glsl.Vertex, glsl.Options{Observe: glsl.Guarding})
		if err := l.stuck(ctx, glsl.Vertex, spot{vertices: true}); err != nil {
			return err
		}
	}
	if dr.units[glsl.Fragment].HasLoops() {
		// A few pixels go first, as stopping all of them takes seconds.
		const grid = 4
		size, l := dr.Bounds().Size(), dr.through(glsl.Fragment, glsl.Options{})
		var spots []spot
		for i := range grid * grid {
			spots = append(spots, atPixel(image.Pt((2*(i%grid)+1)*size.X/(2*grid), (2*(i/grid)+1)*size.Y/(2*grid))))
		}
		if err := l.stuck(ctx, glsl.Fragment, append(spots, spot{pixels: dr.Bounds()})...); err != nil {
			return err
		}
	}
	dr.ends = true
	return nil
}

// stuck returns an error if a loop of the observed stage was stopped at one of the spots.
func (l lens) stuck(ctx context.Context, stage glsl.Stage, spots ...spot) error {
	unit := l.units[stage]
	if !unit.HasLoops() {
		return nil
	}
	for _, at := range spots {
		pixels, err := l.run(ctx, l.pass(at, glsl.Query{Ask: glsl.AskStuck}))
		if err != nil {
			return err
		}
		for i := range pixels[0].Len() {
			line := int(math.Round(float64(pixels[0].At(i)[0])))
			if line == 0 {
				continue
			}
			pos, where := glsl.Pos{File: unit.File}, "a vertex"
			if line > 0 {
				pos = unit.Line(glsl.LineID(line))
			}
			if !at.vertices {
				answers := l.upright(pixels[0], at.pixels.Size())
				p := answers.Where(func(c gl.Color) bool { return c[0] != 0 })[0].Add(at.pixels.Min)
				where = fmt.Sprintf("pixel %d,%d", p.X, p.Y)
			}
			return fmt.Errorf("%s: %w for %s, at the limit of %d turns; it may never end", pos, ErrEndless, where, glsl.MaxTurns)
		}
	}
	return nil
}

// Touches reports whether the draw writes to a pixel: a triangle covers it, and it is not discarded.
func (dr *Draw) Touches(ctx context.Context, pixel image.Point) (bool, error) {
	if !pixel.In(dr.Bounds()) {
		return false, nil
	}
	c, err := dr.through(glsl.Fragment, glsl.Options{}).askOne(ctx, atPixel(pixel), glsl.Query{Ask: glsl.AskVisible})
	return c[0] != 0, err
}
