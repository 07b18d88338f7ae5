package runner

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/wire"
)

// Rehash replays t, or o.Records, and writes to w the tape that today's code
// would have left: the same input, clock, files and replies, with new hashes and
// the new ending. The tape is whole only if the Outcome has no LeftTape.
func Rehash(ctx context.Context, game *instrument.Game, t *tape.Tape, w io.Writer, o ReplayOptions) (*Outcome, error) {
	if o.Records == nil {
		o.Records = t.Records()
	}
	repo, was := repositoryOf(ctx, game), t.Header
	header := headerFor(game, RecordOptions{Seed: &was.Seed, Headless: was.Headless, Parallel: was.Parallel}, repo)
	header.Started, header.Args, header.Monkey, header.FMA = was.Started, was.Args, was.Monkey, was.FMA && header.FMA
	writer, err := tape.NewWriter(w, header)
	if err != nil {
		return nil, err
	}
	next, stop := iter.Pull2(o.Records)
	defer stop()
	r := &rehasher{recorder: recorder{writer: writer, outlines: game.Index(), outlined: map[string]bool{}, files: newFileStore(writer, repo)}, tape: t, next: next}
	o.Configure = func(c *wire.Config) {
		c.Replay.Rehash, c.Local = true, header.Local
		r.define(c.Replay.Sites, game)
	}
	o.Receive = r.receive
	if err := r.copySegment(); err != nil {
		return nil, err
	}
	outcome, err := Replay(ctx, game, t, o)
	if err != nil {
		return nil, err
	}
	if outcome.Stopped == wire.StopTapeEnd && t.End != nil && t.End.Crash == nil {
		outcome.End.Signal = t.End.Signal // it was interrupted there
	}
	return outcome, writer.End(outcome.End)
}

// rehasher copies a segment of the old tape for each that the game begins.
type rehasher struct {
	recorder
	tape *tape.Tape
	next func() (wire.Record, error, bool)
	// callback begins the next segment of the old tape; its Kind is 0 at the end.
	callback wire.Record
}

func (r *rehasher) define(sites []wire.Site, game *instrument.Game) {
	defineAll(r, wire.KindSite, sites)
	defineAll(r, wire.KindQuestion, r.tape.Questions)
	defineAll(r, wire.KindAsset, r.tape.Assets)
	defineAll(r, wire.KindCaveat, game.Caveats)
}

func defineAll[T any](r *rehasher, kind wire.Kind, all []T) {
	for _, v := range all {
		_ = r.take(wire.Record{Kind: kind, Payload: wire.Marshal(v)}) // a definition is only buffered
	}
}

func (r *rehasher) receive(record wire.Record) error {
	switch {
	case !record.Kind.IsCallback():
		return r.take(record)
	case record.Kind != r.callback.Kind: // the game has ended sooner
		r.callback = wire.Record{}
		return r.take(record)
	case record.Kind != wire.KindLoopEnd:
		record = r.callback
	}
	if err := r.take(record); err != nil {
		return err
	}
	return r.copySegment()
}

func (r *rehasher) copySegment() error {
	for r.callback = (wire.Record{}); ; {
		record, err, ok := r.next()
		switch {
		case !ok || err != nil:
			return err
		case record.Kind.IsCallback():
			r.callback = wire.Record{Kind: record.Kind, Payload: slices.Clone(record.Payload)}
			return nil
		case record.Kind.IsHash():
			continue
		case record.Kind == wire.KindContent:
			err = r.copyContent(record.Payload)
		}
		if err == nil {
			err = r.writer.Write(record)
		}
		if err != nil {
			return err
		}
	}
}

func (r *rehasher) copyContent(payload []byte) error {
	c, err := wire.Unmarshal[wire.Content](payload)
	if err != nil {
		return err
	}
	data, stored, err := r.tape.Content(c.ID)
	if err != nil || !stored {
		return err
	}
	return r.writer.WriteContent(c.ID, data)
}
