package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
)

// tapes is the format of reprise's own recordings, with the flags of one command.
type tapes struct {
	out *output
	gameFlags
	replayFlags tapeReplayFlags
	checkFlags  tapeCheckFlags
	diffFlags   tapeDiffFlags
	onlySync    bool
}

func tapeFormat(out *output) *format {
	f := &tapes{out: out, gameFlags: gameFlags{out: out}}
	return &format{
		name:      "tapes",
		recognise: func(src *source.Source) bool { return tape.Is(src.Head()) },
		flags:     f.addFlags,
		info:      f.info,
		dump:      f.dump,
		replay:    f.replay,
		check:     f.check,
		checkGame: f.checkGame,
		timeline:  f.timeline,
		diff:      f.diff,
		diffsMany: true,
	}
}

func (f *tapes) addFlags(command string, flags *pflag.FlagSet) {
	if command != "info" {
		f.addForTape(flags)
	}
	if command == "diff" {
		f.diffFlags.add(flags)
	}
	if command == "check" {
		f.checkFlags.add(flags)
	}
	if command == "dump" {
		flags.BoolVar(&f.onlySync, "sync", false, "print the sync stream alone, with no input")
	}
	if command == "replay" {
		f.replayFlags.add(flags)
	}
}

// withTape opens the named tape, for the duration of use.
func withTape(name string, use func(*tape.Tape) error) error {
	src, err := source.Open(name)
	if err != nil {
		return err
	}
	defer src.Close()
	if src.IsDir() {
		return fmt.Errorf("%s is a folder; name a tape", name)
	}
	t, err := tape.FromSource(src)
	if err != nil {
		return err
	}
	defer t.Close()
	return use(t)
}
