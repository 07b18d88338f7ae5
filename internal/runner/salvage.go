package runner

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/wire"
)

// A page has no supervisor beside its game. It starts the game with PageConfig,
// keeps what the game sends as it comes, and has Salvage make a tape of that later.

// PageConfig returns the first record for a game in a page, and where its seed lies:
// ten bytes of a varint, in the first nine of which the page picks the low seven bits.
func PageConfig(game *instrument.Game, parallel bool, limits Limits) (record []byte, seedAt int) {
	with := func(seed uint64) []byte {
		return wire.AppendRecord(nil, wire.KindConfig, wire.Marshal(wire.Config{
			Protocol: wire.Protocol, Roots: game.Roots, Seed: seed, Args: []string{"js"}, Window: true, Parallel: parallel,
			Record: new(wire.RecordConfig), Watch: wire.Lookout{MaxMemory: limits.MaxMemory}, Local: WirePaths(game.Config.Local),
		}))
	}
	record = with(1 << 63)
	for other := with(1<<63 | 1); record[seedAt] == other[seedAt]; {
		seedAt++
	}
	return record, seedAt
}

// Remains is what a page has kept of a run.
type Remains struct {
	Started time.Time
	// Records has the one from PageConfig, and then all that the game sent.
	Records io.Reader
	// Link is nil unless the page saw the game end. Its rings are not read.
	Link   *wire.Link
	End    tape.End // less the crash
	Output string
}

// Salvage writes the tape of a run in a page. With no Link it is one that is cut short.
func Salvage(game *instrument.Game, w io.Writer, remains Remains) (*Recording, error) {
	records := wire.NewRecordReader(remains.Records)
	first, err := records.Next()
	if err != nil || first.Kind != wire.KindConfig {
		return nil, errors.New("the start of this run is no longer stored")
	}
	config, err := wire.Unmarshal[wire.Config](first.Payload)
	if err != nil {
		return nil, err
	}
	repo := repositoryOf(context.Background(), game)
	header := headerFor(game, RecordOptions{Seed: &config.Seed, Parallel: config.Parallel}, repo)
	header.Started, header.Args = remains.Started.UTC().Truncate(time.Second), config.Args
	writer, err := tape.NewWriter(w, header)
	if err != nil {
		return nil, err
	}
	r := newRecorder(game, writer, repo)
	r.outlines = game.Index()
	if err := takeAll(records, r.take); err != nil {
		return nil, err
	}
	if remains.Link == nil {
		return &r.Recording, writer.Flush()
	}
	p := &Process{game: game, Link: remains.Link}
	p.output.kept, p.watchdog.MaxMemory = []byte(remains.Output), config.Watch.MaxMemory
	p.parallel.Store(config.Parallel)
	r.End, r.full = remains.End, remains.End.Full
	p.diagnose(&r.End)
	r.Report = p.report
	return &r.Recording, r.finish(p, r.End, r.Report)
}
