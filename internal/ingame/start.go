// Package ingame is the recorder's half inside a game: the taps, the scheduler
// and the checks of the state.
//
// It joins the standard library when a game is built, and starts before any of
// the game's packages, so it may import only what runtime.RepriseStartsEarly
// names. One process is one run, so its state is in package variables. Unless
// said otherwise, they belong to whichever task's turn it is.
package ingame

import (
	"os"
	"syscall"
	"time"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/ingame/patch/runtime"
	"github.com/reprise/reprise/internal/wire"
)

var (
	link   *wire.Link // nil if the game runs with no supervisor
	config wire.Config
)

// On reports whether the game is being recorded or replayed.
func On() bool { return link != nil }

// Replaying reports whether the game is being replayed.
func Replaying() bool { return !recordOnly && config.Replay != nil }

// Headless reports whether the game runs with no window and no devices.
func Headless() bool { return !recordOnly && On() && !config.Window }

func init() { runtime.RepriseHooks.Start = start }

func start() {
	where, ok := syscall.Getenv(wire.RingEnv)
	if !ok {
		if off, _ := syscall.Getenv(wire.OffEnv); off == "" {
			if err := becomeSupervisor(); err != nil {
				_, _ = os.Stderr.WriteString("reprise: this run is not recorded: " + err.Error() + "\n")
			}
		}
		return
	}
	_ = syscall.Unsetenv(wire.RingEnv) // it cannot fail for a name that was set
	var err error
	if link, err = openLink(where); err != nil {
		GiveUp("cannot reach the recorder: " + err.Error())
	}
	awaitFeeder()
	tape.in = wire.NewRecordReader(link.ToGame.Reader(time.Millisecond, nil))
	first, err := tape.in.Next()
	if err == nil {
		config, err = wire.Unmarshal[wire.Config](first.Payload)
	}
	if err != nil || config.Protocol != wire.Protocol {
		GiveUp("this game was built by another version of reprise; build it again")
	}
	if recordOnly && (config.Replay != nil || !config.Window) {
		GiveUp("this game was built for a page, and can only record there; name the game's package instead")
	}
	os.Args, hook.Sealed, hook.Parallel = config.Args, config.Sealed || Replaying(), config.Parallel
	link.Progress.Callbacks.Add(1)

	startBlackBox()
	startSites()
	startAnswers()
	startDraws()
	startMapOrder()
	startClock()
	startInput()
	startExperiment()
	startSimulation()
	if Replaying() {
		tape.load()
	}
	sched.start()
	mainTask = runtime.RepriseSelf()
	startZone()
}

// GiveUp ends a run that cannot go on, through no fault of the game.
func GiveUp(why string) {
	_, _ = os.Stderr.WriteString("reprise: " + why + "\n")
	if On() {
		emit(wire.KindStopped, wire.Marshal(wire.Stopped{Reason: wire.StopGaveUp}))
	}
	os.Exit(2)
}
