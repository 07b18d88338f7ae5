package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/reprise/reprise/internal/peers"
	"github.com/reprise/reprise/internal/tapediff"
)

// diffPeers reports false for two tapes that are to be compared tick by tick.
func (f *tapes) diffPeers(ctx context.Context, sides []tapediff.Side) (done bool, err error) {
	result, err := peers.Compare(ctx, sides)
	switch {
	case errors.Is(err, peers.ErrNoSimulation):
		return false, nil
	case err != nil:
		return false, err
	}
	return true, f.out.peersVerdict(result)
}

func (o *output) peersVerdict(result *peers.Result) error {
	return o.verdict(o.stdout, result, func(w io.Writer) {
		if len(result.Findings) == 0 {
			fmt.Fprintln(w, result.Summary())
		}
	})
}
