package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/shader/glsl"
	"github.com/reprise/reprise/internal/shader/paint"
	"github.com/reprise/reprise/internal/term"
)

// probeFlags are those of shader probe.
type probeFlags struct {
	pictureFlags
	like   shader.Probe // all but the place and the expression
	pixel  pixelFlag
	vertex int // negative if not given
	stage  string
	trace  bool
}

// probeResult repeats the first reading at its top, as most calls have only one.
type probeResult struct {
	finding.Report
	*shader.Reading
	Probes  []*shader.Reading `json:"probes,omitempty"`
	Ranges  []probeRange      `json:"ranges,omitempty"`
	Trace   *[]shader.Step    `json:"trace,omitempty"`
	Picture string            `json:"picture,omitempty"`
}

type probeRange struct {
	Title string `json:"title"`
	paint.Summary
}

func newShaderProbe(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "probe SCENE FILE:LINE VAR [FILE:LINE VAR]...",
		Short: "Show a variable or an expression at a line, as numbers or as a picture",
		Long: `Show a variable or an expression just after a line has run, in either stage.

With --pixel or --vertex it is exact numbers; with -o, a picture with a legend;
with neither, its range over the picture. --trace needs no line.`,
		Example: `  reprise shader probe scene.json ground.frag:26 normal --pixel 12,26
  reprise shader probe scene.json ground.frag:26 'dot(normal, sunDir)' -o facing.png
  reprise shader probe scene.json --trace --pixel 12,26`,
		Args: wantArgs(1, math.MaxInt),
	}
	var f probeFlags
	f.register(cmd, "the value at every pixel")
	cmd.Flags().Var(&f.pixel, "pixel", "read this pixel")
	cmd.Flags().IntVar(&f.vertex, "vertex", -1, "read vertex `N`, from 0, in the vertex stage")
	cmd.Flags().Lookup("vertex").DefValue = "0" // so that the help names no default
	cmd.Flags().BoolVar(&f.like.All, "all", false, "list the value in every run of the line")
	cmd.Flags().IntVar(&f.like.Run, "run", 0, "read run `N` of the line, from 1, and not the last")
	cmd.Flags().BoolVar(&f.trace, "trace", false, "list every value computed for the pixel or vertex, in order")
	cmd.Flags().StringVar(&f.stage, "stage", "", "for a line that both stages run, `vertex` (the default is fragment)")
	cmd.Flags().BoolVar(&f.like.Half, "half", false, "compute in half precision, as a phone may")
	cmd.MarkFlagsMutuallyExclusive("pixel", "vertex")
	return withDebugger(cmd, func(ctx context.Context, d *shader.Debugger, args []string) error {
		probes, err := f.parse(args[1:], cmd.UseLine())
		if err != nil {
			return err
		}
		dr, err := f.open(ctx, d, args[0])
		if err != nil {
			return err
		}
		result := &probeResult{Picture: f.file}
		for _, p := range probes {
			if err := f.probe(ctx, dr, p, result); err != nil {
				return err
			}
		}
		if f.trace {
			if err := f.addTrace(ctx, dr, result); err != nil {
				return err
			}
		}
		return out.answer(out.stdout, result, result.print)
	})
}

// parseProbe reads FILE:LINE and VAR. A column after the line, as compilers print it, is passed over.
func parseProbe(p shader.Probe, place, expression string) (shader.Probe, error) {
	m := regexp.MustCompile(`^(.+?):([1-9]\d{0,8})(?::\d*)?$`).FindStringSubmatch(place)
	if m == nil {
		return p, fmt.Errorf("%q is not FILE:LINE, such as ground.frag:26", place)
	}
	p.File, p.Expression = m[1], expression
	p.Line, _ = strconv.Atoi(m[2]) // the pattern lets only a number through
	return p, nil
}

func (f *probeFlags) oneSpot() bool { return f.pixel.given || f.vertex >= 0 }

func (f *probeFlags) parse(args []string, usage string) (probes []shader.Probe, err error) {
	f.like.InVertex = f.stage == glsl.Vertex.String()
	switch {
	case len(args)%2 != 0 || len(args) == 0 && !f.trace:
		return nil, fmt.Errorf("name a line and a variable, or use --trace; usage: %s", usage)
	case (f.trace || f.like.All) && !f.oneSpot():
		return nil, errors.New("--trace and --all need --pixel X,Y or --vertex N")
	case f.file != "" && len(args) != 2:
		return nil, errors.New("-o paints one line and variable")
	case f.like.Run < 0 || f.like.Run > math.MaxInt32:
		return nil, errors.New("--run counts from 1")
	case f.stage != "" && !f.like.InVertex && f.stage != glsl.Fragment.String():
		return nil, fmt.Errorf("--stage is vertex or fragment, not %q", f.stage)
	}
	for pair := range slices.Chunk(args, 2) {
		p, err := parseProbe(f.like, pair[0], pair[1])
		if err != nil {
			return nil, err
		}
		probes = append(probes, p)
	}
	return probes, nil
}

func (f *probeFlags) probe(ctx context.Context, dr *shader.Draw, p shader.Probe, into *probeResult) (err error) {
	if f.oneSpot() {
		var r *shader.Reading
		if f.pixel.given {
			r, err = dr.Probe(ctx, p, f.pixel.Point)
		} else {
			r, err = dr.ProbeVertex(ctx, p, f.vertex)
		}
		if err != nil {
			return err
		}
		if into.Reading, into.Probes = cmp.Or(into.Reading, r), append(into.Probes, r); f.file == "" {
			return nil
		}
	}
	field, err := dr.Field(ctx, p)
	if err != nil {
		return err
	}
	if into.Ranges = append(into.Ranges, probeRange{field.Title, field.Summary()}); f.file == "" {
		return nil
	}
	return f.write(field.Image(f.zoom))
}

func (f *probeFlags) addTrace(ctx context.Context, dr *shader.Draw, into *probeResult) (err error) {
	var t *shader.Trace
	if f.pixel.given {
		t, err = dr.Trace(ctx, f.pixel.Point, f.like.Half)
	} else {
		t, err = dr.TraceVertex(ctx, f.vertex, f.like.Half)
	}
	if err != nil {
		return err
	}
	if into.Trace = &t.Steps; !t.Covered {
		into.Note("no triangle covers this pixel")
	}
	if t.Omitted > 0 {
		into.Note(fmt.Sprintf("%d more values are past the limit of %d; probe a line with --run to see one", t.Omitted, shader.MaxListed))
	}
	if t.Discarded {
		into.Note("the pixel was then discarded")
	}
	return nil
}

func (r *probeResult) print(w io.Writer) {
	for _, reading := range r.Probes {
		printReading(w, fmt.Sprintf("%s:%d: ", reading.File, reading.Line), reading)
	}
	for _, s := range r.Ranges {
		text := fmt.Sprintf("%s: %s", s.Title, term.Count(s.Pixels, "pixel"))
		if s.Pixels > s.NaN+s.Infinite {
			text += fmt.Sprintf(", from %v to %v", s.Min, s.Max)
		}
		if s.FirstBad != nil {
			text += fmt.Sprintf("; %d NaN and %d infinite, the first at %d,%d", s.NaN, s.Infinite, s.FirstBad[0], s.FirstBad[1])
		}
		fmt.Fprintln(w, term.Safe(text))
	}
	if r.Trace != nil {
		printTrace(w, *r.Trace)
	}
	if r.Picture != "" {
		fmt.Fprintln(w, "wrote", term.Safe(r.Picture))
	}
}

func printReading(w io.Writer, heading string, r *shader.Reading) {
	text := fmt.Sprintf("%s%s %s = %v", heading, r.Type, r.Name, r.Value)
	switch {
	case r.Value == nil:
		text = fmt.Sprintf("%s%s has no value: %s", heading, r.Name, r.Why)
	case r.Corners != nil:
		text += ", interpolated from:"
	case r.Runs > 1:
		text += fmt.Sprintf("; the line ran %d times", r.Runs)
	}
	if r.Discarded && r.Value != nil {
		text += "; the pixel was then discarded"
	}
	fmt.Fprintln(w, term.Safe(text))
	for i, v := range r.Values {
		if v != nil {
			fmt.Fprintf(w, "    run %d: %v\n", i+1, v)
		} else {
			fmt.Fprintf(w, "    run %d: not written yet\n", i+1)
		}
	}
	if n := len(r.Values); n > 0 && n < r.Runs {
		fmt.Fprintf(w, "    the list ends at its limit; --run reads any of the other %d\n", r.Runs-n)
	}
	for _, corner := range r.Corners {
		printReading(w, fmt.Sprintf("  vertex %d: ", *corner.Vertex), &corner)
	}
}

func printTrace(w io.Writer, steps []shader.Step) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	last := ""
	for _, s := range steps {
		heading := s.Stage
		if s.Vertex != nil {
			heading = fmt.Sprint("vertex ", *s.Vertex)
		}
		if heading != last {
			fmt.Fprintf(table, "%s:\n", heading)
			last = heading
		}
		fmt.Fprintf(table, "  %s:%d\t%s\t%s = %v\n", term.Safe(s.File), s.Line, term.Safe(cmp.Or(s.Function, "(varying)")), term.Safe(s.Name), s.Value)
	}
	table.Flush()
}
