// Package tester is the supervisor inside a binary from reprise build. It records
// each run, reports a crash, and otherwise stays out of sight.
package tester

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/reprise/reprise/internal/crash"
	"github.com/reprise/reprise/internal/crash/screen"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// DefaultKeep is the size at which the folder of tapes is capped, in bytes.
const DefaultKeep = 200_000_000

// Settings are chosen when the binary is built.
type Settings struct {
	runner.Limits
	Keep     int64 // bytes
	Parallel bool
}

// Main supervises the game that started this program, and returns its exit status.
func Main() int {
	binary := os.Getenv(wire.GameEnv)
	_ = os.Unsetenv(wire.GameEnv) // it cannot fail for a name that was set
	status, err := supervise(binary)
	if err == nil {
		return status
	}
	sayf("this run is not recorded: %v", err)
	sayf("cannot start the game: %v", runUnrecorded(binary))
	return 2
}

func sayf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "reprise: %s\n", term.Safe(fmt.Sprintf(format, args...)))
}

// supervise returns an error only if the game has not been started.
func supervise(binary string) (status int, err error) {
	game, err := instrument.OpenPacked(binary)
	if game == nil {
		return 0, errors.Join(err, fmt.Errorf("%s cannot be read", binary))
	}
	var settings Settings
	if err := json.Unmarshal(game.Packed.Settings, &settings); err != nil {
		return 0, err
	}
	run, err := beginRun(game.Package, settings.Keep)
	if err != nil {
		return 0, err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	started := false
	options := runner.RecordOptions{
		Launch: runner.Launch{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Started: func(*runner.Process) { started = true }},
		Limits: settings.Limits, Args: os.Args[1:], Parallel: settings.Parallel, MaxBytes: settings.Keep * 9 / 10, // leaves room for the report
		Stopped: func(err error) { sayf("recording has stopped, and the game plays on: %v", err) },
		Hung: func(report *crash.Report) {
			run.name(report)
			sayf("the game is not responding; if it stays so, close it and send %s", run.path)
		},
	}
	options.Patient = true
	recording, err := runner.Record(ctx, game, run, options)
	switch {
	case !started:
		run.discard()
		return 0, err
	case recording == nil:
		sayf("%v", err)
		return 2, nil
	}
	run.end(recording.Report)
	if recording.Report != nil {
		screen.Announce(os.Stderr, screen.FactsOf(recording.Report, game.Package, game.ID, run.path))
	}
	run.prune(run.path)
	cacheSupervisor(binary)
	return exitStatus(recording.End), nil
}
