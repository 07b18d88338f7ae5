package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/travel"
)

// shownParts is how many changed parts of a struct or a list are printed.
const shownParts = 8

type whyResult struct {
	finding.Report
	Write *travel.Write `json:"write"` // null if the value is as it was at tick 0
}

func newWhy(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why TAPE PATH [--at TICK]",
		Short: "Name the line that last changed a value",
		Long: `Name the last write that changed a value, at or before a tick: its line and stack,
and the value before and after. A pointer changes when it points elsewhere.

A path is in Go syntax, from the game value: Units[3].Pos.X, ByName["orc"].HP,
or pkg.name for a package-level variable. Put it in single quotes, to keep the
shell off it.`,
		Example: `  reprise find run.tape 'Player.HP < 0'
  reprise why run.tape Player.HP --at 6137`,
		Args: wantArgs(2, 2),
	}
	flags := gameFlags{out: out}
	flags.addForTape(cmd.Flags())
	at := cmd.Flags().Int64("at", 0, "the `tick` (default: the last, up to the moment of a crash)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := statepath.Parse(args[1])
		if err != nil {
			return err
		}
		return withTape(args[0], func(t *tape.Tape) error {
			if !cmd.Flags().Changed("at") {
				*at = int64(t.Ticks)
			}
			return flags.why(cmd.Context(), t, path, timeline.Tick(*at))
		})
	}
	return cmd
}

func checkTick(t *tape.Tape, at timeline.Tick) error {
	switch {
	case at < 0:
		return fmt.Errorf("%s: tick %d is before the start; the first tick is 0", t.Name, at)
	case at > timeline.Tick(t.Ticks):
		return fmt.Errorf("%s: tick %d is past the end; the last tick is %d", t.Name, at, t.Ticks)
	}
	return nil
}

func withProbes(target *instrument.Target) {
	target.Probes, target.Slow = true, nil
}

func (g *gameFlags) why(ctx context.Context, t *tape.Tape, path statepath.Path, at timeline.Tick) error {
	if err := checkTick(t, at); err != nil {
		return err
	}
	states, err := g.indexOf(ctx, t)
	if err != nil {
		return err
	}
	defer states.Close()
	if ticks := states.Ticks(); at > ticks[len(ticks)-1]+1 {
		return fmt.Errorf("%s: %w", t.Name, state.PastTheEnd(states, at))
	}
	question, err := travel.Ask(ctx, states, path, at)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Name, err)
	}
	game, err := g.buildFor(ctx, t, withProbes)
	if err != nil {
		return err
	}
	answer, err := travel.Run{Game: game, Tape: t}.Answer(ctx, question)
	if err == nil && answer.Parted != 0 && answer.Parted != states.Parted() {
		err = fmt.Errorf("could not tell: the build that watches each statement parts from the recording at tick %d, and the plain one does not", answer.Parted)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", t.Name, err)
	}
	result := whyResult{Write: answer.Write}
	for _, note := range append(answer.Notes, states.Caveats()...) {
		result.Note(note)
	}
	return g.out.answer(g.out.stdout, &result, func(w io.Writer) {
		if answer.Write == nil {
			fmt.Fprintf(w, "%s has not changed since before the first tick: %s\n", term.Safe(path.String()), answer.Value)
		} else {
			printWrite(w, answer.Write, game)
		}
	})
}

func printWrite(w io.Writer, write *travel.Write, game *instrument.Game) {
	if write.File != "" {
		fmt.Fprintf(w, "%s: ", term.Paint(w, term.Bold, fmt.Sprintf("%s:%d", write.File, write.Line)))
	}
	fmt.Fprintf(w, "%s: ", write.When())
	changes := write.Changes()
	if len(changes) > 1 {
		fmt.Fprintf(w, "%s of %s changed\n    ", term.Count(len(changes), "part"), term.Safe(write.Path))
	}
	if more := len(changes) - shownParts; more > 0 {
		changes = append(changes[:shownParts], fmt.Sprintf("and %d more", more))
	}
	fmt.Fprintln(w, term.Safe(strings.Join(changes, "\n    ")))
	if write.Moved {
		fmt.Fprintln(w, "    this line put another object at that path, which already had that value")
	}
	if lines := strings.Split(string(game.Sources[write.File]), "\n"); write.Line > 0 && write.Line <= len(lines) {
		fmt.Fprintf(w, "    %s\n", term.Safe(fmt.Sprintf("%d | %s", write.Line, strings.TrimSpace(lines[write.Line-1]))))
	}
	for _, f := range write.Stack {
		fmt.Fprintf(w, "    %s\n", term.Safe(fmt.Sprintf("at %s:%d %s", f.File, f.Line, f.Function)))
	}
}
