package cli

import (
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/index"
	"github.com/reprise/reprise/internal/term"
)

func newIndex(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "index [--clear]",
		Short: "Show or clear the indexes that questions about tapes leave in the cache",
		Long: `The first question about a tape replays it and keeps the state at every tick, so
that later ones need no replay. ` + index.CapEnv + `, such as 500MB, caps all indexes
together; those that were used longest ago make way.`,
		Args: wantArgs(0, 0),
	}
	clearAll := cmd.Flags().Bool("clear", false, "remove all indexes")
	cmd.RunE = func(*cobra.Command, []string) error {
		var result struct {
			finding.Report
			index.Usage
			Cap int64 `json:"cap"`
		}
		keep := int64(math.MaxInt64)
		if *clearAll {
			keep = -1
		}
		var err error
		if result.Cap, err = indexCap(); err != nil {
			return err
		}
		if result.Usage, err = index.Trim(keep); err != nil {
			return err
		}
		return out.answer(out.stdout, &result, func(w io.Writer) {
			fmt.Fprintf(w, "%s of at most %s, for %s, in %s\n", term.Size(result.Bytes), term.Size(result.Cap),
				term.Count(result.Indexes, "tape"), term.Safe(result.Dir))
		})
	}
	return cmd
}

func indexCap() (int64, error) {
	switch text := os.Getenv(index.CapEnv); text {
	case "":
		return index.DefaultCap, nil
	case "0":
		return 0, nil
	default:
		limit, err := parseSize(text)
		if err != nil {
			return 0, fmt.Errorf("%s is %q: %w, or 0", index.CapEnv, text, err)
		}
		return limit, nil
	}
}
