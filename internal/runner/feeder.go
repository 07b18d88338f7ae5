package runner

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/system"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/wire"
)

// feederPatience is how often a Feeder looks for a new game.
const feederPatience = 10 * time.Millisecond

// Feeder plays a tape to games that a debugger starts, one after another. It has
// no watchdog, so a game may stand still for as long as it is held.
type Feeder struct {
	Link *wire.Link
	// Env is what must be added to the environment of a game, which also has to be
	// a child of this process.
	Env []string

	stop    func()
	stopped sync.WaitGroup
	unmap   func()
}

// NewFeeder starts a Feeder. Of the options, it leaves those of the process alone.
// failed is told of a fault of the tape.
func NewFeeder(game *instrument.Game, t *tape.Tape, o ReplayOptions, failed func(error)) (*Feeder, error) {
	if !game.System().IsNative() {
		return nil, fmt.Errorf("a debugger cannot be put on a game for %s; set %s for this system's build", game.System(), strings.Join(system.Host().Env(), " "))
	}
	files, err := newFileSource(t, game.ModuleDir)
	if err != nil {
		return nil, err
	}
	f := new(Feeder)
	if err := f.share(); err != nil {
		return nil, err
	}
	f.Env, o.Records = append(f.Env, recordedCPU(t)...), t.Records()
	config := configFor(game, t, o)
	config.Watch = wire.Lookout{}
	f.Link.Debug.On.Store(true)
	ctx, stop := context.WithCancel(context.Background())
	f.stop = stop
	f.stopped.Go(func() {
		for f.awaitGame(ctx) {
			f.Link.Renew()
			f.Link.Debug.Fed.Store(f.Link.Debug.Starts.Load())
			var ends sync.WaitGroup
			ends.Go(func() {
				if err := feed(&f.Link.ToGame, config, o, files); err != nil {
					failed(err)
				}
			})
			ends.Go(func() { _ = (&Process{Link: f.Link, patience: ringPatience}).receive(o.Receive) }) // Receive knows of its own errors
			f.awaitGame(ctx)
			f.Link.ToGame.Close()
			f.Link.FromGame.Close()
			ends.Wait()
		}
	})
	return f, nil
}

// awaitGame reports false if the Feeder is closed first.
func (f *Feeder) awaitGame(ctx context.Context) bool {
	for ctx.Err() == nil && f.Link.Debug.Starts.Load() == f.Link.Debug.Fed.Load() {
		time.Sleep(feederPatience)
	}
	return ctx.Err() == nil
}

// Close ends the Feeder, once its last game has ended.
func (f *Feeder) Close() {
	f.stop()
	f.stopped.Wait()
	f.unmap()
}
