package cli

import (
	"fmt"
	"io"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/timeline"
)

const pathHelp = `A path is in Go syntax, from the game value: Units[3].Pos.X, ByName["orc"].HP,
or pkg.name for a package-level variable. Units[*].HP is that of every unit.
Put it in single quotes, to keep the shell off it.`

// withTimeline opens the named input as a timeline, for the duration of ask.
func (in *inputs) withTimeline(name string, ask func(timeline.Timeline) error) error {
	return in.with([]string{name}, func(f *format, srcs []*source.Source) error {
		if f.timeline == nil {
			return in.unsupported(f, srcs[0])
		}
		tl, err := f.timeline(in.cmd.Context(), srcs[0])
		if err != nil {
			return err
		}
		if c, ok := tl.(io.Closer); ok {
			defer c.Close()
		}
		if err := ask(tl); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

func addNotes(report *finding.Report, coverage state.Coverage) {
	for _, note := range coverage.Notes {
		report.Note(note)
	}
}
