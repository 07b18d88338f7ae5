package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
)

type stateResult struct {
	finding.Report
	Tick timeline.Tick `json:"tick"`
	Path string        `json:"path,omitempty"`
	// For a path with a wildcard, Value is an array, and Paths has each element's place.
	Value json.RawMessage `json:"value"`
	Paths []string        `json:"paths,omitempty"`
}

func newState(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "state TAPE [--at TICK] [PATH]",
		Short: "Show the state after a tick, or a part of it",
		Long: `Show the state after a tick, or a part of it. TAPE may also be a 0 A.D. dump
or a folder of them.

` + pathHelp,
		Example: `  reprise state run.tape --at 6137 'Units[3].Pos'
  reprise state run.tape --at 6137 'Units[*].HP' --json`,
		Args: wantArgs(1, 2),
	}
	in := newInputs(out, cmd)
	at := cmd.Flags().Int64("at", 0, "the `tick` (default: the last)")
	var limits timeline.Limits
	cmd.Flags().IntVar(&limits.Depth, "depth", 3, "the `levels` of the tree to open; 0 for all")
	cmd.Flags().IntVar(&limits.Length, "length", 20, "the `elements` to show of each list and map; 0 for all, with strings in full")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := statepath.Parse(append(args, "")[1])
		if err != nil {
			return err
		}
		if limits.Depth < 0 || limits.Length < 0 {
			return fmt.Errorf("--depth and --length cannot be negative, but got %d", min(limits.Depth, limits.Length))
		}
		if limits.Length > 0 {
			limits.Text = max(200, limits.Length)
		}
		return in.withTimeline(args[0], func(tl timeline.Timeline) error {
			result := stateResult{Tick: timeline.Tick(*at), Path: path.String()}
			if ticks := tl.Ticks(); len(ticks) > 0 && !cmd.Flags().Changed("at") {
				result.Tick = ticks[len(ticks)-1]
			}
			matches, coverage, err := state.At(cmd.Context(), tl, result.Tick, path)
			if err != nil {
				return err
			}
			addNotes(&result.Report, coverage)
			if out.json {
				_, _, wild := path.Cut()
				result.setValue(matches, wild)
			}
			return out.answer(out.stdout, &result, func(w io.Writer) {
				if !cmd.Flags().Changed("at") {
					out.sayf("%s %d, the last; --at names another", state.Unit(tl), result.Tick)
				}
				if writeMatches(w, matches, limits) {
					out.sayf("… marks what is left out; name a longer path, or raise --depth or --length")
				}
			})
		})
	}
	return cmd
}

func (r *stateResult) setValue(matches []state.Match, wild bool) {
	if !wild {
		r.Value = matches[0].Value.JSON()
		return
	}
	all := timeline.Node{Kind: timeline.List}
	for _, m := range matches {
		all.Children, r.Paths = append(all.Children, m.Value), append(r.Paths, m.Path)
	}
	r.Value = all.JSON()
}

// writeMatches reports whether the limits left anything out.
func writeMatches(w io.Writer, matches []state.Match, limits timeline.Limits) (cut bool) {
	buffered := bufio.NewWriter(w)
	defer buffered.Flush()
	for _, m := range matches {
		name := m.Path
		if m.SameAs != nil {
			name += " " + (&timeline.Node{Kind: timeline.Ref, Text: *m.SameAs}).Literal()
		}
		if m.Value == nil {
			fmt.Fprintf(buffered, "%s: %s\n", term.Safe(name), m.Value)
			continue
		}
		cut = m.Value.WriteTree(buffered, name, limits) || cut
	}
	return cut
}
