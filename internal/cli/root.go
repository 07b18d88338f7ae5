// Package cli is the command line. Each command has a file: flags in, one
// call, print.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/term"
)

// Status is an exit status.
type Status int

// The exit statuses.
const (
	StatusOK      Status = 0 // done, nothing wrong
	StatusFinding Status = 1 // done, with a finding
	StatusFailed  Status = 2 // could not do the job, or could not tell
)

// windDown is how long a command has to save its work after a signal. From then on
// another signal ends it at once.
const windDown = 10 * time.Second

// errInterrupted stands for the error of a context that a signal has ended.
var errInterrupted = errors.New("interrupted")

// Main runs the command that args name.
func Main(args []string, stdout, stderr io.Writer) Status { return run(newRoot, args, stdout, stderr) }

func run(newRoot func(*output) *cobra.Command, args []string, stdout, stderr io.Writer) Status {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(windDown, stop) })()
	out, checked := &output{stdout: stdout, stderr: stderr}, &checkedWriter{to: stdout}
	if !term.IsTerminal(stdout) { // a file's disk may fill
		out.stdout = checked
	}
	root := newRoot(out)
	root.SetArgs(withGoFlagsDoubled(args))
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := cmp.Or(root.ExecuteContext(ctx), checked.failure()); err != nil {
		switch {
		case ctx.Err() == nil, errors.Is(err, errInterrupted):
		case errors.Is(err, context.Canceled):
			err = errInterrupted
		default:
			err = fmt.Errorf("%w: %w", errInterrupted, err)
		}
		out.fail(err, args)
	}
	return out.status
}

func newRoot(out *output) *cobra.Command {
	root := &cobra.Command{
		Use:   "reprise",
		Short: "Make a game bug happen again, and name the line",
		Long: `reprise is a flight recorder and time-travel debugger for unmodified Ebitengine games.

Exit status: 0 done, nothing wrong; 1 done, with a finding; 2 could not do the
job, or could not tell.`,
	}
	root.AddCommand(
		// One line a command.
		newDemo(out),
		newRecord(out),
		newBuild(out),
		newCrash(out),
		newDoctor(out),
		newInfo(out),
		newDiff(out),
		newDump(out),
		newShader(out),
		newState(out),
		newHistory(out),
		newFind(out),
		newWhy(out),
		newDebug(out),
		newIndex(out),
		newReplay(out),
		newCheck(out),
		newVet(out),
		newView(out),
		newHunt(out, new(cores)),
		newShrink(out),
		newVerify(out, new(cores)),
	)
	return withOutput(root, out)
}

func withOutput(root *cobra.Command, out *output) *cobra.Command {
	root.Version, root.SilenceErrors, root.SilenceUsage = runner.Version(), true, true
	root.PersistentFlags().BoolVar(&out.json, "json", false, "print one JSON object on stdout, and nothing else")
	return root
}
