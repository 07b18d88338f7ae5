package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/widelands"
)

// widelandsCommands holds the flags of the commands on Widelands files.
type widelandsCommands struct {
	out     *output
	serials []uint
	kinds   []string
	offsets bool
}

func widelandsFormat(out *output) *format {
	c := &widelandsCommands{out: out}
	return &format{name: "Widelands files", recognise: widelands.Recognise, flags: c.addFlags, info: c.info, diff: c.diff, dump: c.dump}
}

func (c *widelandsCommands) addFlags(command string, flags *pflag.FlagSet) {
	if command == "dump" {
		flags.UintSliceVar(&c.serials, "serial", nil, "Widelands: only what these `objects` did, and the entries that name them")
		flags.StringSliceVar(&c.kinds, "kind", nil, "Widelands: only entries or commands with these `names`, such as Random or Build")
		flags.BoolVar(&c.offsets, "offsets", false, "Widelands: start each line with its byte offset")
	}
}

func (c *widelandsCommands) info(ctx context.Context, src *source.Source) error {
	info, notes, err := widelands.Describe(ctx, src)
	if err != nil {
		return err
	}
	result := struct {
		finding.Report
		Game string `json:"game"`
		widelands.Info
	}{Game: "Widelands", Info: info}
	for _, note := range notes {
		result.Note(note)
	}
	return c.out.answer(c.out.stdout, &result, info.WriteText)
}

func (c *widelandsCommands) diff(ctx context.Context, srcs []*source.Source) error {
	result, err := widelands.Diff(ctx, srcs[0], srcs[1])
	if err != nil {
		return err
	}
	return c.out.verdict(c.out.stdout, result, func(w io.Writer) {
		if result.Agreement != "" {
			fmt.Fprintf(w, "%s: %s\n", term.Paint(w, term.Green, "no desync"), term.Safe(result.Agreement))
		}
	})
}

func (c *widelandsCommands) dump(ctx context.Context, src *source.Source, span timeline.Span) error {
	filter := widelands.Filter{Span: span, Kinds: c.kinds}
	for _, serial := range c.serials {
		if serial > math.MaxUint32 {
			return fmt.Errorf("--serial %d is too large: serials have 32 bits", serial)
		}
		filter.Serials = append(filter.Serials, widelands.Serial(serial))
	}
	w := bufio.NewWriter(c.out.stdout)
	if c.out.json {
		return c.dumpJSON(ctx, w, src, filter)
	}
	notes, err := widelands.Dump(ctx, src, filter, func(l widelands.Line) {
		if c.offsets {
			fmt.Fprintf(w, "%10d ", l.Offset)
		}
		fmt.Fprintln(w, l.String())
	})
	if err := w.Flush(); err != nil {
		return err
	}
	for _, note := range notes {
		c.out.sayf("note: %s", note)
	}
	return err
}

// dumpJSON writes entries as they come, since a stream's do not fit in memory.
func (c *widelandsCommands) dumpJSON(ctx context.Context, w *bufio.Writer, src *source.Source, filter widelands.Filter) error {
	c.out.printed = true
	fmt.Fprint(w, `{"entries":[`)
	separator := "\n"
	notes, err := widelands.Dump(ctx, src, filter, func(l widelands.Line) {
		entry, _ := l.MarshalJSON() // it holds only numbers and strings
		fmt.Fprintf(w, "%s%s", separator, entry)
		separator = ",\n"
	})
	var rest struct {
		finding.Report
		Error string `json:"error,omitempty"`
	}
	for _, note := range notes {
		rest.Note(note)
	}
	if err != nil {
		rest.Error = err.Error()
	}
	members, _ := json.Marshal(rest) // likewise
	fmt.Fprintf(w, "\n],%s\n", members[1:])
	if err := w.Flush(); err != nil {
		return err
	}
	return err
}
