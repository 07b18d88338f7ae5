package cli

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/source"
)

// checkOptions are the flags of check that every format shares.
type checkOptions struct {
	ticks int64 // how many to play; 0 for all
	play  *playFlags
	args  []string // for the game
}

func newCheck(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check GAME|TAPE [-- ARGS]",
		Short: "Look for what could desync, and name the line",
		Long: `Look for what could desync, and name the line. It plays the game, or the tape,
many times, varies one thing at a time, and narrows each difference down to the
least set of places that brings it. With no input given, a monkey plays 1000 ticks.

Given a 0 A.D. commands.txt, it has the installed game run its hash, serialization
and rejoin tests, and diagnoses what they write.`,
		Example: "  reprise check .\n  reprise check run.tape --vary map-order,float-arch\n  reprise check . --script level1.txt --require unsaved-state",
		Args:    beforeDash(wantArgs(1, 1)),
	}
	in := newInputs(out, cmd)
	opts := checkOptions{play: addPlayFlags(cmd)}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if opts.ticks, opts.args = opts.play.ticks, args[1:]; opts.ticks < 0 {
			return fmt.Errorf("--ticks cannot be negative, but got %d", opts.ticks)
		}
		if namesGame(args[0]) {
			f := in.formats[slices.IndexFunc(in.formats, func(f *format) bool { return f.checkGame != nil })]
			if err := in.refuseForeignFlags(f); err != nil {
				return err
			}
			return f.checkGame(cmd.Context(), args[0], opts)
		}
		return in.with(args[:1], func(f *format, srcs []*source.Source) error {
			switch {
			case f.check == nil:
				return in.unsupported(f, srcs[0])
			case cmd.Flags().Changed("monkey") || opts.play.script != "" || len(opts.args) > 0:
				return fmt.Errorf("%s has its own input and arguments; --monkey, --script and -- ARGS are for a GAME", srcs[0].Name)
			}
			return f.check(cmd.Context(), srcs[0], opts)
		})
	}
	return cmd
}

// namesGame tells a main package, or a game's binary, from a file to be read.
func namesGame(name string) bool {
	info, err := os.Stat(name)
	switch {
	case err != nil: // an import path, unless it is a misspelt file or leads into an archive
		_, inFile := os.Stat(filepath.Dir(name) + "/.")
		return filepath.Ext(name) == "" && (inFile == nil || os.IsNotExist(inFile))
	case !info.IsDir():
		return filepath.Ext(name) == ".go" || isProgram(name)
	}
	entries, _ := os.ReadDir(name) // if it cannot be read, opening it as a file says so
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" || e.Name() == "go.mod" })
}

func isProgram(path string) bool {
	_, err := buildinfo.ReadFile(path)
	return err == nil
}
