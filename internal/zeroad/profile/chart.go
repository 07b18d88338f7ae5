package profile

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/reprise/reprise/internal/plot"
	"github.com/reprise/reprise/internal/term"
)

// Charted is how many sections a chart names.
const Charted = 8

// WriteText draws the profile for a terminal, a line to a section.
func (p *Profile) WriteText(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "ms a %s\tmean\tpeak\tat %s\t%s\n", p.frame(), p.Unit(), p.span())
	for _, s := range append([]Section{p.Total()}, p.Costliest(Charted)...) {
		fmt.Fprintf(table, "%.40s\t%.3f\t%.3f\t%d\t%s\n", term.Safe(s.Name), s.Mean, s.Peak, s.PeakAt, bars(s))
	}
	table.Flush()
}

func (p *Profile) span() string {
	return fmt.Sprintf("%ss %d to %d", p.Unit(), p.tick(p.skipped()), p.tick(len(p.snapshots)-1))
}

// bars shows the highest value in each of its columns, so that no spike is lost.
func bars(s Section) string {
	const width = 48
	heights := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for column := range slices.Chunk(s.Series, (len(s.Series)+width-1)/width) {
		line = append(line, heights[int(slices.Max(column)/max(s.Peak, 1e-9)*float64(len(heights)-1))])
	}
	return string(line)
}

// Paul Tol's muted scheme, which colour-blind readers can tell apart; then grey.
var colours = [Charted + 1]string{"#332288", "#88ccee", "#44aa99", "#117733", "#999933", "#ddcc77", "#cc6677", "#aa4499", "#bbbbbb"}

const (
	chartWidth, chartHeight = 1060, 600
	plotLeft, plotRight     = 60.0, 740.0
)

// WriteSVG draws the sections' own times, stacked, above the scripts' memory.
func (p *Profile) WriteSVG(w io.Writer) {
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[2]d" width="%[1]d" height="%[2]d" font-family="sans-serif" font-size="13">`+"\n", chartWidth, chartHeight)
	fmt.Fprintln(w, `<rect width="100%" height="100%" fill="#fff"/>`)
	sections := p.Costliest(Charted)
	p.writePlot(w, fmt.Sprintf("Time, in ms a %s", p.frame()), 44, 380, sections)
	for i, s := range sections {
		y := 44 + 24*(len(sections)-1-i) // in the order of the stack
		fmt.Fprintf(w, `<rect x="760" y="%d" width="14" height="14" fill="%s"/><text x="782" y="%d">%s</text><text x="1045" y="%[3]d" text-anchor="end">%.3[5]f</text>`+"\n",
			y, colours[i], y+12, escape(fmt.Sprintf("%.30s", s.Name)), s.Mean)
	}
	fmt.Fprintln(w, `<text x="760" y="30" font-weight="bold">Own time of</text><text x="1045" y="30" text-anchor="end" font-weight="bold">mean</text>`)
	heap := p.section("script heap", func(s snapshot) float64 { return s.heap / (1 << 20) })
	p.writePlot(w, "Script heap, in MiB", 450, 550, []Section{heap})
	fmt.Fprintf(w, `<text x="%g" y="590" text-anchor="middle">%s</text>`+"\n</svg>\n", (plotLeft+plotRight)/2, p.Unit())
}

// writePlot gives each snapshot a column, which ends at its tick.
func (p *Profile) writePlot(w io.Writer, title string, top, bottom float64, sections []Section) {
	n := len(sections[0].Series)
	stacks := [][]float64{make([]float64, n)}
	for i, s := range sections {
		stack := slices.Clone(stacks[i])
		for j, v := range s.Series {
			stack[j] += v
		}
		stacks = append(stacks, stack)
	}
	highest := max(slices.Max(stacks[len(sections)]), 0.001)
	step := plot.RoundUp(highest / ((bottom - top) / 50))
	lines := math.Ceil(highest / step)
	x := func(edge int) float64 { return plotLeft + (plotRight-plotLeft)*float64(edge)/float64(n) }
	y := func(v float64) float64 { return bottom - (bottom-top)*v/(lines*step) }

	fmt.Fprintf(w, `<text x="%g" y="%g" font-weight="bold">%s</text>`+"\n", plotLeft, top-14, title)
	for i := 0.0; i <= lines; i++ {
		fmt.Fprintf(w, `<path d="M%g %.1fH%g" stroke="#ddd"/><text x="%g" y="%.1f" text-anchor="end">%.6g</text>`+"\n",
			plotLeft, y(i*step), plotRight, plotLeft-6, y(i*step)+4, i*step)
	}
	for i, s := range slices.Backward(sections) {
		fmt.Fprintf(w, `<path fill="%s" d="M%g %g`, colours[i], plotLeft, bottom)
		for j, v := range stacks[i+1] {
			fmt.Fprintf(w, "V%.1fH%.1f", y(v), x(j+1))
		}
		fmt.Fprintf(w, `V%gZ"><title>%s: mean %.3f, peak %.3f at %s %d</title></path>`+"\n", bottom, escape(s.Name), s.Mean, s.Peak, p.Unit(), s.PeakAt)
	}
	every := int(plot.RoundUp(max(float64(n)/10, 1)))
	for i := p.skipped(); i < len(p.snapshots); i++ {
		if at := x(i - p.skipped() + 1); i%every == 0 {
			fmt.Fprintf(w, `<path d="M%.1f %gv5" stroke="#444"/><text x="%.1[1]f" y="%[3]g" text-anchor="middle">%d</text>`+"\n", at, bottom, bottom+19, p.tick(i))
		}
	}
}

func escape(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder cannot fail
	return b.String()
}
