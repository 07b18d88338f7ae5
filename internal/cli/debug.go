package cli

import (
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/debugger"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/wire"
)

// debugResult is the JSON of debug --dap.
type debugResult struct {
	finding.Report
	Address string `json:"address"`
}

func newDebug(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "debug TAPE [--at TICK] [--dap]",
		Short: "Open delve on a replay, stopped as a tick begins",
		Long: `Open delve on a replay, stopped at the first line of Update in a tick. delve is
built in. Beside its own commands it takes: tick next, tick prev, tick again and
tick NUMBER. Sitting at a breakpoint changes nothing in the replay.

With --dap, an editor is the front end: VS Code over DAP, or GoLand as Go Remote.`,
		Example: `  reprise debug crash.tape
  reprise debug run.tape --at 6137 --dap`,
		Args: wantArgs(1, 1),
	}
	flags := gameFlags{out: out}
	flags.addForTape(cmd.Flags())
	at := cmd.Flags().Int64("at", 0, "the `tick` (default: that of the crash, or else the first)")
	serve := cmd.Flags().Bool("dap", false, "wait for an editor, in place of the prompt")
	address := cmd.Flags().String("listen", "127.0.0.1:2345", "the `address` at which --dap waits; port 0 picks a free one")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *serve = *serve || cmd.Flags().Changed("listen"); out.json && !*serve {
			return errors.New("the prompt is a conversation, and has no --json; a program can add --dap")
		}
		return withTape(args[0], func(t *tape.Tape) (err error) {
			o := debugger.Options{Tape: t, At: max(wire.Tick(*at), 1), Say: out.sayf}
			if !cmd.Flags().Changed("at") && t.End != nil && t.End.Crash != nil {
				o.At = max(t.Ticks, 1)
			} else if *at < 0 {
				o.At = wire.Tick(*at)
			}
			if err := debugger.CheckTick(o.At, t.Ticks); err != nil {
				return fmt.Errorf("%s: %w", t.Name, err)
			}
			o.Game, err = flags.buildFor(cmd.Context(), t, func(target *instrument.Target) {
				target.Symbols, target.Unoptimised, target.Slow = true, true, nil
			})
			if err != nil {
				return err
			}
			if !*serve {
				return debugger.Terminal(cmd.Context(), o)
			}
			return debugger.Serve(cmd.Context(), o, *address, func(at net.Addr) {
				result := &debugResult{Address: at.String()}
				_ = out.answer(out.stdout, result, func(w io.Writer) { // a client may know the address already
					fmt.Fprintf(w, "DAP server listening at: %s\n", at) // in delve's words, which tools look for
				})
			})
		})
	}
	return cmd
}
