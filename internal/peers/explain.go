package peers

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/snapshot"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/tapediff"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/travel"
	"github.com/reprise/reprise/internal/wire"
)

const (
	// longestWatch is the most ticks before a frame in which its writes are looked for.
	longestWatch = 600
	// syncTicks is how long before a frame the sync streams are compared.
	syncTicks = 240
)

// look is one side's simulation at one frame.
type look struct {
	tapediff.Side
	at  *simulation
	ask wire.SimulationConfig // what else the run is told
	// Set by take:
	state   *timeline.Node
	history *history
}

func (l *look) take(ctx context.Context) (err error) {
	var (
		assembler snapshot.Assembler
		schema    snapshot.Schema
	)
	ask := l.ask
	ask.State, ask.Sync, ask.SyncFrom = l.at.serial, true, l.at.Tick-syncTicks
	l.history, err = follow(ctx, l.Run, new(timeline.Tick(l.at.Tick)), ask, func(r wire.Record) error {
		delta, err := assembler.Take(r)
		if delta != nil {
			schema.Learn(delta)
			image := schema.Keyframe(delta)
			image.Hide(belowRoots(l.Game.Config.Local, delta.Roots))
			l.state, err = image.Tree()
		}
		return err
	})
	if err == nil && l.state == nil {
		err = fmt.Errorf("could not tell: a second replay of %s did not reach frame %d", l.Tape.Name, l.at.Frame)
	}
	return err
}

// belowRoots spells paths for a tree in which each root's whole path is one name.
func belowRoots(paths []statepath.Path, roots []wire.StateRoot) []statepath.Path {
	respelled := slices.Clone(paths)
	for _, path := range paths {
		for i := range path {
			if name := path[:i+1].String(); slices.ContainsFunc(roots, func(r wire.StateRoot) bool { return r.Name == name }) {
				respelled = append(respelled, statepath.Path{{Name: name}}.Join(path[i+1:]...))
			}
		}
	}
	return respelled
}

// writes returns what was written to the paths since the simulation before ended.
func (l *look) writes(ctx context.Context, paths []statepath.Path) ([]travel.Write, error) {
	all, err := l.writesFrom(ctx, max(l.at.after-1, l.at.Tick-longestWatch), paths)
	return slices.DeleteFunc(all, func(w travel.Write) bool { return w.Simulated != l.at.serial-1 }), err
}

func (l *look) writesFrom(ctx context.Context, from wire.Tick, paths []statepath.Path) (_ []travel.Write, err error) {
	run := l.Run
	if run.Game, err = l.Probed(ctx); err != nil {
		return nil, err
	}
	all, _, err := following(run, l.ask).Writes(ctx, timeline.Tick(from), timeline.Tick(l.at.Tick), paths...)
	return all, err
}

// differ returns how the simulations of two looks differ.
func differ(ctx context.Context, looks [2]*look) ([]timeline.Difference, error) {
	var group errgroup.Group
	for _, l := range looks {
		group.Go(func() error { return l.take(ctx) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return timeline.Diff(looks[0].state, looks[1].state), nil
}

// blame is differ, with the write that made the difference.
func blame(ctx context.Context, looks [2]*look) (tapediff.Explanation, error) {
	differences, err := differ(ctx, looks)
	if err != nil {
		return tapediff.Explanation{}, err
	}
	return tapediff.ExplainDifferences(differences, func(side int, paths []statepath.Path) ([]travel.Write, error) {
		return looks[side].writes(ctx, paths)
	}, [2]bool{looks[0].at.jumped, looks[1].at.jumped})
}

func (c *comparison) explain(ctx context.Context, p *parting) (err error) {
	var looks [2]*look
	for i, peer := range p.peers {
		looks[i] = &look{Side: peer.Side, at: p.frames[i], ask: wire.SimulationConfig{AtTicks: peer.history.atTicks}}
		c.Compared = append(c.Compared, peer.Tape.Name)
	}
	if c.Explanation, err = blame(ctx, looks); err != nil {
		return err
	}
	f := c.Finding([2]tapediff.Side{p.peers[0].Side, p.peers[1].Side}, p.ticks())
	f.Frame, c.Ticks = new(int64(p.frame())), new(p.ticks())
	if len(c.peers) > 2 {
		f.Details = append([]string{c.findOdd(p)}, f.Details...)
	}
	for i, w := range []*travel.Write{c.WriteA, c.WriteB} {
		if w != nil && slices.Contains(c.Odd, c.Compared[i]) && !slices.Contains(c.Odd, c.Compared[1-i]) {
			f.File, f.Line, f.Stack = w.File, w.Line, w.Stack
		}
	}
	c.backdate(&f, p)
	f.Message = fmt.Sprintf("the simulations of %s and %s first differ at frame %d", c.Compared[0], c.Compared[1], *f.Frame)
	if game := p.peers[0].Game; game.Config.Frame == nil && p.peers[0].history.atTicks {
		f.Frame, f.Message = nil, fmt.Sprintf("the simulations first differ at tick %d", *f.Tick)
	}
	f.Details = append(f.Details, p.arrivals()...)
	var how string
	if c.First, how = p.commandsOrState(); how != "" {
		f.Details = append(f.Details, how)
	}
	if origin, how := tapediff.BuildsDiffer(p.peers[0].Side, p.peers[1].Side); origin != "" {
		c.First, f.Message = origin, how+", and "+f.Message
	} else if c.First != FromCommands {
		f.Remedy = "reprise check " + c.Compared[1] + " names the line that lets the difference in"
	}
	if c.Sync = firstSyncDifference(looks); c.Sync != nil {
		f.Details = append(f.Details, c.Sync.describe(c.Compared))
	}
	c.Add(f)
	return nil
}

// backdate is for a write that follows the counter's function in the same Update.
// To the game's author it is part of the frame before.
func (c *comparison) backdate(f *finding.Finding, p *parting) {
	writes := [2]*travel.Write{c.WriteA, c.WriteB}
	i := slices.IndexFunc(writes[:], func(w *travel.Write) bool { return w != nil && w.File == f.File && w.Line == f.Line })
	if i < 0 || p.peers[i].Game.Config.Frame == nil || writes[i].During != "Update" || writes[i].Goroutine != 0 {
		return
	}
	w, now, before := writes[i], p.frames[i], p.matches[i].at(p.frame()-1)
	other := p.matches[1-i].at(p.frame() - 1)
	if before == nil || other == nil || before.serial != now.serial-1 || w.Tick != timeline.Tick(before.Tick) || before.Tick == now.Tick {
		return
	}
	f.Frame, f.Tick = new(int64(before.Frame)), new(timeline.Tick(p.matches[0].at(before.Frame).Tick))
	if w.Path == f.Path {
		values := [2]*timeline.Node{w.Old, w.Old}
		if values[i] = w.New; writes[1-i] != nil && writes[1-i].Tick == timeline.Tick(other.Tick) {
			values[1-i] = writes[1-i].New
		}
		f.A, f.B = values[0].JSON(), values[1].JSON()
	}
}

// arrivals says who has just joined, and so has its state from a saved game.
func (p *parting) arrivals() (lines []string) {
	for i, m := range p.matches {
		if !p.peers[i].history.atTicks && m.at(p.frame()-1) == nil && p.matches[1-i].at(p.frame()-1) != nil {
			lines = append(lines, fmt.Sprintf("%s joined at frame %d, so what it loaded may lack something", p.peers[i].Tape.Name, p.frame()-1))
		}
	}
	return lines
}

// commandsOrState says which differed first, if the commands are known.
func (p *parting) commandsOrState() (origin tapediff.Origin, how string) {
	if p.frames[0].CommandsHash == 0 || p.frames[1].CommandsHash == 0 {
		return "", ""
	}
	origin, how = FromState, StateDiffers(int64(p.frame()))
	common(p.matches[0], p.matches[1], func(x, y *simulation) bool {
		if x.Frame <= p.frame() && !wire.Agrees(x.CommandsHash, y.CommandsHash) {
			origin, how = FromCommands, CommandsDiffer(int64(x.Frame))
		}
		return x.Frame < p.frame() && origin == FromState
	})
	return origin, how
}

// CommandsDiffer explains FromCommands.
func CommandsDiffer(frame int64) string {
	return fmt.Sprintf("the commands of frame %d differed on equal state: look at what made them, such as a bot", frame)
}

// StateDiffers explains FromState.
func StateDiffers(frame int64) string {
	return fmt.Sprintf("the state differed first: the commands are the same up to frame %d", frame)
}
