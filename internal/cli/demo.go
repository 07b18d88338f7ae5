package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	_ "github.com/reprise/reprise" // gives package demo its sources
	"github.com/reprise/reprise/internal/demo"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// demoTicks is a minute of play.
const demoTicks = 3600

// demoResult is the JSON of demo.
type demoResult struct {
	finding.Report
	Ticks wire.Tick `json:"ticks"`
	// The game's own last line in each run.
	Recorded string `json:"recorded"`
	Another  string `json:"another_run"`
	Replayed string `json:"replayed"`
}

// demoRun tells the story as it goes.
type demoRun struct {
	demoResult
	story io.Writer
	build gameFlags
	dir   string // of the examples' module
}

func newDemo(out *output) *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Record, replay and diagnose a built-in game; needs no display and no checkout",
		Args:  wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			d := &demoRun{story: out.launch().Stdout, build: gameFlags{out: out}}
			if d.dir, err = demo.Unpack(cmd.Context()); err != nil {
				return err
			}
			if err := d.recordAndReplay(cmd.Context()); err != nil {
				return err
			}
			if err := d.findDesync(cmd.Context()); err != nil {
				return err
			}
			return out.answer(io.Discard, &d.demoResult, nil)
		},
	}
}

func (d *demoRun) step(heading string) {
	fmt.Fprintf(d.story, "\n%s\n", term.Paint(d.story, term.Bold, heading))
}

func (d *demoRun) example(name string) instrument.Target {
	target := d.build.target("./examples/" + name)
	target.Dir, target.Env = d.dir, []string{"GOWORK=off"}
	return target
}

// record returns a tape of the monkey's play, and what the game printed.
func (d *demoRun) record(ctx context.Context, game *instrument.Game) (*tape.Tape, string, error) {
	var file, printed bytes.Buffer
	_, err := runner.Record(ctx, game, &file, runner.RecordOptions{
		Launch: runner.Launch{Stdout: &printed, Stderr: &printed}, Headless: true,
		RecordConfig: wire.RecordConfig{Ticks: demoTicks, Monkey: finding.Ptr[uint64](1)},
	})
	if err != nil {
		return nil, "", err
	}
	t, err := tape.Read("the demo's tape", bytes.NewReader(file.Bytes()), int64(file.Len()))
	return t, strings.TrimSpace(printed.String()), err
}

func (d *demoRun) recordAndReplay(ctx context.Context) error {
	game, err := instrument.Build(ctx, d.example("comets"))
	if err != nil {
		return err
	}
	d.step("1. A monkey plays Comets for a minute, and reprise records it.")
	var t *tape.Tape
	if t, d.Recorded, err = d.record(ctx, game); err != nil {
		return err
	}
	fmt.Fprintf(d.story, "   the game says:  %s\n   the tape:       %s, %s, %s\n",
		d.Recorded, term.Count(t.Ticks, "tick"), term.Count(t.InputEvents, "input event"), term.Size(t.Size))

	d.step("2. The same monkey plays again. The game uses rand and ranges over a map, so the run differs.")
	if _, d.Another, err = d.record(ctx, game); err != nil {
		return err
	}
	fmt.Fprintf(d.story, "   the game says:  %s\n", d.Another)

	d.step("3. The first tape is replayed.")
	var printed bytes.Buffer
	outcome, err := runner.Replay(ctx, game, t, runner.ReplayOptions{Launch: runner.Launch{Stdout: &printed, Stderr: &printed}})
	if err != nil {
		return err
	}
	result, err := judge(outcome)
	if err != nil {
		return err
	}
	d.Ticks, d.Replayed = result.Ticks, strings.TrimSpace(printed.String())
	fmt.Fprintf(d.story, "   the game says:  %s\n   reprise says:   %s\n", d.Replayed, result.summary())
	if len(result.Findings) > 0 || d.Replayed != d.Recorded {
		result.WriteText(d.story)
		return errors.New("the replay is not as recorded, which is a fault of reprise")
	}
	fmt.Fprintf(d.story, "   %s\n", term.Paint(d.story, term.Green, fmt.Sprintf("The same run as in step 1, at %.0f times real time.", demoTicks/60/result.Seconds)))
	return nil
}
