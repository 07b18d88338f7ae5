package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/crash"
	"github.com/reprise/reprise/internal/crash/screen"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// recordResult is the JSON of record.
type recordResult struct {
	finding.Report
	Tape  string    `json:"tape"`
	Ticks wire.Tick `json:"ticks"`
	Bytes int64     `json:"bytes"`
	Error string    `json:"error,omitempty"`
}

func newRecord(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record GAME [-- ARGS]",
		Short: "Run a game and record it",
		Long: `Run a game and record it. GAME is a main package, as for go run, whose folder
stays as it is, or a binary from reprise build.
The tape is run.tape, or run-2.tape and so on if that exists.`,
		Example: "  reprise record .\n  reprise record --headless --monkey 1 --ticks 3000 -o monkey.tape ./cmd/game -- -level 3",
		Args:    beforeDash(wantArgs(1, 1)),
	}
	build, play := &gameFlags{out: out}, addPlayFlags(cmd)
	build.addForGame(cmd.Flags())
	var options runner.RecordOptions
	path := cmd.Flags().StringP("output", "o", "", "write the `tape` here, even if the file exists")
	cmd.Flags().BoolVar(&options.Headless, "headless", false, "run with no window, as fast as possible")
	cmd.Flags().BoolVar(&options.Parallel, "parallel", false, "let goroutines run side by side; only the main one is then recorded")
	addLimitFlags(cmd.Flags(), &options.Limits)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.RecordConfig, err = play.config(options.Headless); err != nil {
			return err
		}
		game, err := instrument.Build(cmd.Context(), build.target(args[0]))
		if err != nil {
			return err
		}
		if !options.Headless && !hasDisplay() && game.Engine != "" {
			return errors.New("there is no display to open a window on (DISPLAY is not set); record with --headless, and --monkey or --script to play")
		}
		options.Args, options.Launch = args[1:], out.launch()
		options.Stdin = cmd.InOrStdin()
		result, err := record(cmd.Context(), out, game, *path, options)
		if result == nil {
			return err
		} else if err != nil { // how the game died is then known only here
			result.Error = err.Error()
			return cmp.Or(out.answer(out.stderr, result, nil), err)
		}
		return out.verdict(out.stderr, result, func(io.Writer) {
			out.sayf("recorded %s to %s (%s)", term.Count(result.Ticks, "tick"), result.Tape, term.Size(result.Bytes))
		})
	}
	return cmd
}

// record returns a result with its error if the game ran, and the tape is not whole.
func record(ctx context.Context, out *output, game *instrument.Game, path string, options runner.RecordOptions) (*recordResult, error) {
	file, err := createTape(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	options.Stopped = func(err error) { out.sayf("recording has stopped, and the game plays on: %v", err) }
	options.Hung = func(r *crash.Report) {
		out.sayf("%s; it may yet go on, and Ctrl-C ends it with that report", r.Crash.Message)
	}
	recording, err := runner.Record(ctx, game, file, options)
	if recording == nil {
		if info, _ := os.Lstat(file.Name()); info != nil && info.Mode().IsRegular() {
			_ = os.Remove(file.Name()) // the game never ran
		}
		return nil, err
	}
	result := &recordResult{Tape: file.Name(), Ticks: recording.Ticks}
	result.Bytes, _ = file.Seek(0, io.SeekCurrent) // a pipe has no size
	if crash := recording.End.Crash; crash != nil {
		result.Add(*crash)
		if err == nil && !options.Headless && !out.json {
			showCrashScreen(recording.Report, game, file)
		}
	}
	for _, c := range recording.Caveats {
		result.Notes = append(result.Notes, runner.CaveatNote(c))
	}
	return result, cmp.Or(err, file.Close())
}

// showCrashScreen is for whoever was looking at the game's window, not the terminal.
func showCrashScreen(report *crash.Report, game *instrument.Game, file *os.File) {
	path, _ := filepath.Abs(file.Name()) // it is only shown
	facts := screen.FactsOf(report, game.Package, game.ID, path)
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		_ = facts.Save() // reprise crash --png makes it again
	}
	_ = screen.Open(facts) // the terminal says the same
}

// createTape overwrites only a file that has been named.
func createTape(path string) (*os.File, error) {
	if path != "" {
		return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	}
	for n, name := 2, "run.tape"; ; n++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("run-%d.tape", n)
	}
}
