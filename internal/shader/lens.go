package shader

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/reprise/reprise/internal/shader/gl"
	"github.com/reprise/reprise/internal/shader/glsl"
	"github.com/reprise/reprise/internal/shader/paint"
)

// lens is a Draw with one instrumented program, which answers many questions.
type lens struct {
	*Draw
	options stages[glsl.Options]
}

// through returns a lens that observes one stage. Both can swap and halve if o says so.
func (dr *Draw) through(stage glsl.Stage, o glsl.Options) lens {
	rest := glsl.Options{Swap: o.Swap, Half: o.Half}
	l := lens{dr, stages[glsl.Options]{rest, rest}}
	l.options[stage] = o
	return l
}

func (l lens) program() gl.Program {
	p, ok := l.programs[l.options]
	if !ok {
		vertex := l.units[glsl.Vertex]
		p = gl.Program{Vertex: vertex.Instrument(l.options[glsl.Vertex]).Code, Fragment: vertex.Carrier()}
		if l.options[glsl.Vertex].Observe == glsl.Passive {
			p.Fragment = l.units[glsl.Fragment].Instrument(l.options[glsl.Fragment]).Code
		}
		l.programs[l.options] = p
	}
	return p
}

// spot is where a question is asked: some pixels, or one vertex.
type spot struct {
	pixels image.Rectangle
	// first and count pick from the mesh's indices; a count of 0 is all of them.
	first, count int
	vertices     bool
}

func atPixel(p image.Point) spot { return spot{pixels: image.Rectangle{p, p.Add(image.Pt(1, 1))}} }

// atCorner is the vertex that an entry of the indices names.
func atCorner(entry int) spot { return spot{first: entry, count: 1, vertices: true} }

func (dr *Draw) pass(at spot, q glsl.Query) gl.Pass {
	q.Points = at.vertices
	p := gl.Pass{Region: at.pixels.Add(dr.Scene.Origin.Point()), First: at.first, Count: at.count, Points: at.vertices}
	p.Ints, p.Floats = q.Uniforms()
	if p.Count == 0 {
		p.Count = len(dr.state.Mesh.Indices)
	}
	// OpenGL counts rows from the bottom. The engine draws upside down, so for Kage they agree.
	if height := dr.Scene.Size[1]; at.vertices {
		p.Region = image.Rect(0, 0, 1, 1)
	} else if dr.kage == nil {
		p.Region.Min.Y, p.Region.Max.Y = height-p.Region.Max.Y, height-p.Region.Min.Y
	}
	return p
}

// run draws passes with no blending, so that answers come back as they were computed.
func (l lens) run(ctx context.Context, passes ...gl.Pass) (all []gl.Pixels, err error) {
	if len(passes) == 0 {
		return nil, nil
	}
	state := l.state
	if state.Program, state.Background = l.program(), nil; passes[0].Points {
		state.Viewport = image.Pt(1, 1)
	}
	// The driver's time limit is for each batch, and so is its memory.
	const mostPasses, mostPixels = 256, 1 << 20
	size := passes[0].Region.Size()
	for batch := range slices.Chunk(passes, min(mostPasses, 1+mostPixels/(size.X*size.Y))) {
		pixels, err := l.debugger.gl().Draw(ctx, state, batch...)
		if err != nil {
			return nil, l.failed(ctx, err)
		}
		all = append(all, pixels...)
	}
	return all, nil
}

// failed blames a program that does not build on the user's shader, on the
// expression being probed, or on the instrumenting, in that order.
func (l lens) failed(ctx context.Context, err error) error {
	failure, ok := errors.AsType[*gl.Failure](err)
	if !ok {
		return fmt.Errorf("%s: %w", l.Scene.Path, err)
	}
	if err := l.debugger.build(ctx, l.sources()); err != nil {
		return err
	}
	var texts stages[glsl.Text]
	for stage, unit := range l.units {
		texts[stage] = unit.Instrument(l.options[stage])
	}
	first := explain(failure, l.sources(), texts)[0]
	if l.options[glsl.Vertex].Watch != nil || l.options[glsl.Fragment].Watch != nil {
		return fmt.Errorf("%s: the expression does not compile: %s", first.Pos, first.Message)
	}
	return fmt.Errorf("%s: the shader builds, but not once reprise has instrumented it: %s", first.Pos, first.Message)
}

// ask returns the answer to each question at one pixel or vertex.
func (l lens) ask(ctx context.Context, at spot, questions ...glsl.Query) ([]gl.Color, error) {
	passes := make([]gl.Pass, len(questions))
	for i, q := range questions {
		passes[i] = l.pass(at, q)
	}
	pixels, err := l.run(ctx, passes...)
	answers := make([]gl.Color, len(pixels))
	for i, p := range pixels {
		answers[i] = p.At(0)
	}
	return answers, err
}

func (l lens) askOne(ctx context.Context, at spot, q glsl.Query) (gl.Color, error) {
	answers, err := l.ask(ctx, at, q)
	if err != nil {
		return gl.Color{}, err
	}
	return answers[0], nil
}

// picture returns the answer to a question at each of some pixels.
func (l lens) picture(ctx context.Context, area image.Rectangle, q glsl.Query) (*paint.Picture, error) {
	pixels, err := l.run(ctx, l.pass(spot{pixels: area}, q))
	if err != nil {
		return nil, err
	}
	return l.upright(pixels[0], area.Size()), nil
}

func (dr *Draw) upright(pixels gl.Pixels, size image.Point) *paint.Picture {
	p := &paint.Picture{Size: size, Pix: make([]gl.Color, pixels.Len()), Premultiplied: dr.kage != nil}
	for i := range p.Pix {
		from := i
		if dr.kage == nil {
			from = (size.Y-1-i/size.X)*size.X + i%size.X
		}
		p.Pix[i] = pixels.At(from)
	}
	return p
}

// lastOf returns the first entry of the last group of indices (a vertex or a
// triangle) that answers a question with anything but zero, or -1 if none does.
func (l lens) lastOf(ctx context.Context, at spot, q glsl.Query) (int, error) {
	group := 3
	if at.vertices {
		group = 1
	}
	// The group that is sought lies in low..high-1, and -1 stands for none.
	low, high := -1, len(l.state.Mesh.Indices)/group
	for high-low > 1 {
		middle := (low + high) / 2
		at.first, at.count = middle*group, (high-middle)*group
		answer, err := l.askOne(ctx, at, q)
		if err != nil {
			return 0, err
		}
		if answer == (gl.Color{}) {
			high = middle
		} else {
			low = middle
		}
	}
	return max(low*group, -1), nil
}

// cornersAt returns the vertices of the last triangle that covers a pixel, if one does.
func (l lens) cornersAt(ctx context.Context, pixel image.Point, q glsl.Query) ([]spot, error) {
	q.Ask = glsl.AskCover
	first, err := l.lastOf(ctx, atPixel(pixel), q)
	if err != nil || first < 0 {
		return nil, err
	}
	return []spot{atCorner(first), atCorner(first + 1), atCorner(first + 2)}, nil
}
