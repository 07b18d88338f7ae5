package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/ship"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/tester"
)

// buildResult is the JSON of build.
type buildResult struct {
	finding.Report
	Binary  string `json:"binary"`
	Bytes   int64  `json:"bytes"`
	BuildID string `json:"build_id"`
	Symbols string `json:"symbols,omitempty"` // the store
}

func newBuild(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build GAME",
		Short: "Make a binary for testers, which records itself and reports its crashes",
		Long: `Make a binary for testers, which needs neither Go nor reprise. It records each run
into the folder that REPRISE_DIR names, or else into the user's data folder, and
shows a crash screen that says which file to send.

GOOS=windows gives an .exe, and GOOS=js GOARCH=wasm a folder to upload.`,
		Example: "  reprise build -o comets .\n  reprise build --strip --symbols symbols -o comets ./cmd/comets",
		Args:    wantArgs(1, 1),
	}
	build, flags := &gameFlags{out: out}, cmd.Flags()
	build.addForGame(flags)
	options := ship.Options{Settings: tester.Settings{Keep: tester.DefaultKeep}}
	addLimitFlags(flags, &options.Limits)
	flags.StringVarP(&options.Output, "output", "o", "", "write the `binary` here (default: the package's name)")
	flags.BoolVar(&options.Strip, "strip", false, "leave out the debugging symbols, and keep them in the store")
	flags.StringVar(&options.Symbols, "symbols", "", "the `folder` that stores symbols and source by build id (default: in the user's data folder)")
	flags.BoolVar(&options.Parallel, "parallel", false, "let goroutines run side by side; only the main one is then recorded")
	flags.Func("keep", "cap the folder of tapes at this `size` (default 200MB)", func(text string) (err error) {
		options.Keep, err = parseSize(text)
		return err
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Strip && options.Symbols == "" {
			if options.Symbols, err = defaultSymbols(); err != nil {
				return err
			}
		}
		if err := ship.CheckSystem(cmp.Or(os.Getenv("GOOS"), runtime.GOOS)); err != nil { // before a minute is spent
			return err
		}
		target := build.target(args[0])
		target.Symbols, target.ForTesters = true, true
		game, err := instrument.Build(cmd.Context(), target)
		if err != nil {
			return err
		}
		options.Output, options.Relink = ship.OutputFor(game, options.Output), func() (*instrument.Game, error) {
			target.Symbols = false
			return instrument.Build(cmd.Context(), target)
		}
		if err := ship.Write(cmd.Context(), game, options); err != nil {
			return err
		}
		size, err := ship.SizeOf(options.Output)
		if err != nil {
			return err
		}
		result := &buildResult{Binary: options.Output, Bytes: size, BuildID: game.ID, Symbols: options.Symbols}
		return out.answer(out.stderr, result, func(io.Writer) {
			out.sayf("built %s (%s), build id %s", result.Binary, term.Size(result.Bytes), game.ID)
			if result.Symbols != "" {
				out.sayf("its symbols and source are kept in %s", result.Symbols)
			}
		})
	}
	return cmd
}

func defaultSymbols() (string, error) {
	dir, err := tester.DataDir()
	return filepath.Join(dir, "symbols"), err
}
