package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reprise/reprise/internal/desync"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// demoKinds are those that need no second build.
var demoKinds = []finding.Kind{finding.MapOrder, finding.GlobalRand, finding.WallClock, finding.DrawMutation, finding.LeftoverState}

func (d *demoRun) findDesync(ctx context.Context) error {
	d.step("4. Another game, Towers, is meant to play the same on every machine. reprise check looks for what could desync.")
	build := builder(d.example("towers"))
	game, err := build(ctx, func(t *instrument.Target) { t.Slow = nil })
	if err != nil {
		return err
	}
	t, err := desync.Play(ctx, game, wire.RecordConfig{}, nil)
	if err != nil {
		return err
	}
	result, err := desync.Check(ctx, game, t, desync.Options{Kinds: demoKinds, Build: build})
	if err != nil {
		return err
	}
	if d.Findings = result.Findings; len(d.Findings) == 0 {
		return errors.New("the desync in Towers was not found, which is a fault of reprise")
	}
	fmt.Fprintf(d.story, "   It played %s %d times. Try your own game:  reprise check .  or  reprise record .\n\n", term.Count(result.Ticks, "tick"), result.Runs)
	d.WriteText(d.story)
	guilty := d.Findings[0]
	line := strings.Split(string(game.Sources[guilty.File]), "\n")[guilty.Line-1]
	fmt.Fprintf(d.story, "\n%s  %s\n", term.Paint(d.story, term.Bold, fmt.Sprintf("The desync is at %s:%d:", guilty.File, guilty.Line)), strings.TrimSpace(line))
	return nil
}
