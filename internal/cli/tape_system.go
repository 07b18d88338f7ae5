package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/system"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
)

// shownFiles is how many of the files that only one system builds are named.
const shownFiles = 3

func systemOf(t *tape.Tape) system.System { return system.System{OS: t.Header.OS, Arch: t.Header.Arch} }

// mayChooseSystem reports whether a tape is from elsewhere, and the user has not said
// what to replay it on.
func mayChooseSystem(t *tape.Tape) bool {
	return systemOf(t) != system.Host() && os.Getenv("GOOS")+os.Getenv("GOARCH") == ""
}

// howToRun says what would run the programs of s here, such as "under Wine".
func howToRun(s system.System) (string, error) {
	if err := s.Check(); err != nil || s.IsNative() {
		return "as that system's program", err
	}
	emulator, err := s.Emulator()
	if err != nil {
		return "", err
	}
	return "under " + emulator.Name(), nil
}

// onFittingSystem has a tape played on the system that recorded it, if the game is
// another program there and this machine can run that.
func (g *gameFlags) onFittingSystem(ctx context.Context, t *tape.Tape, target instrument.Target) instrument.Target {
	recorded := systemOf(t)
	if !mayChooseSystem(t) || recorded.Check() != nil {
		return target
	}
	files, err := target.UnsharedFiles(ctx, recorded, system.Host())
	if err != nil || len(files) == 0 { // building says what is wrong
		return target
	}
	list := strings.Join(files[:min(len(files), shownFiles)], ", ")
	if len(files) > shownFiles {
		list += " and " + term.Count(len(files)-shownFiles, "other file")
	}
	how, err := howToRun(recorded)
	if err != nil {
		g.out.sayf("%s is from %s, where the game has other files than here (%s), so the replay may differ: %v", t.Name, recorded, list, err)
		return target
	}
	g.out.sayf("%s is from %s, where the game has other files than here (%s); running it %s", t.Name, recorded, list, how)
	return target.For(recorded)
}

// replayAtHome gives a second opinion on a replay that has parted from a tape of another
// system: only the recorded system can tell the game's fault from the difference between the two.
// It returns nil if there is no call for one.
func (f *tapes) replayAtHome(ctx context.Context, t *tape.Tape, game *instrument.Game, options runner.ReplayOptions, away *runner.Outcome) (*replayResult, error) {
	recorded := systemOf(t)
	if !mayChooseSystem(t) || game.System() == recorded || !away.Parted() {
		return nil, nil
	}
	cause := "paths, errors and runtime.GOOS differ between the two"
	if recorded.Arch != game.GOARCH {
		cause = "arithmetic differs between the two architectures"
	}
	parted := fmt.Sprintf("%s is from %s, and on %s the replay parts from it at tick %d; %s", t.Name, recorded, game.System(), away.PartedAt(), cause)
	if away.OutlivedCrash() {
		parted = fmt.Sprintf("%s is from %s, and on %s its crash does not come again; it may be one that only that system has", t.Name, recorded, game.System())
	}
	how, err := howToRun(recorded)
	if err != nil && away.OutlivedCrash() {
		result, judged := judge(away)
		result.Note(fmt.Sprintf("%s: %v", parted, err))
		return result, judged
	}
	if err == nil {
		f.out.sayf("%s, so it is replayed again %s", parted, how)
		game, err = f.buildFor(ctx, t, func(target *instrument.Target) { *target = target.For(recorded) })
	}
	if err != nil {
		return nil, fmt.Errorf("could not tell: %s, and the recorded system is not to be had: %w", parted, err)
	}
	options.Window = false
	outcome, err := runner.Replay(ctx, game, t, options)
	if err != nil {
		return nil, err
	}
	result, err := judge(outcome)
	result.Note(fmt.Sprintf("%s. This result is from a replay %s; to ask more of this tape, set %s", parted, how, strings.Join(recorded.Env(), " ")))
	return result, err
}
