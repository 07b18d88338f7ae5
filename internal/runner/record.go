package runner

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/reprise/reprise/internal/crash"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/outline"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// RecordOptions say how to record.
type RecordOptions struct {
	Launch
	wire.RecordConfig
	Limits
	Args     []string
	Headless bool
	Parallel bool
	// Sealed keeps the game from writing files, opening sockets and starting processes.
	Sealed bool
	// Seed, if not nil, stands for the fresh one that a recording should have.
	Seed *uint64
	// MaxBytes, if not 0, is the size at which the tape takes no more ticks. It still gets its report.
	MaxBytes int64
	// Stopped, if not nil, is told at once when the tape cannot be written.
	Stopped func(error)
	// Hung, if not nil, is told when the report of a hang has been written, and the game left running.
	Hung func(*crash.Report)
}

// Recording is the outcome of Record.
type Recording struct {
	Ticks   wire.Tick
	End     tape.End
	Caveats []wire.Caveat
	Report  *crash.Report // nil unless End.Crash is set
}

// Record runs the game until it ends or ctx is done, and writes its tape to w.
// If w fails the game plays on, and the error comes when it has ended, with the Recording.
func Record(ctx context.Context, game *instrument.Game, w io.Writer, o RecordOptions) (*Recording, error) {
	if err := checkWindow(game, !o.Headless); err != nil {
		return nil, err
	}
	repo := repositoryOf(ctx, game)
	header := headerFor(game, o, repo)
	writer, err := tape.NewWriter(w, header)
	if err != nil {
		return nil, err
	}
	r := newRecorder(game, writer, repo)
	r.maxBytes = o.MaxBytes
	p, err := start(ctx, game, o.Launch, o.Limits, func(p *Process) { r.reportHang(p, o.Hung) })
	if err != nil {
		return nil, err
	}
	p.parallel.Store(o.Parallel)
	defer p.unmap()
	_ = send(&p.Link.ToGame, wire.KindConfig, wire.Marshal(wire.Config{ // wait says why the game has gone
		Protocol: wire.Protocol, Roots: game.Roots, Seed: header.Seed, Args: header.Args,
		Window: !o.Headless, Parallel: o.Parallel, Sealed: o.Sealed, Record: &o.RecordConfig,
		Watch: wire.Lookout{MaxMemory: o.MaxMemory}, Local: header.Local,
	}))
	r.outlines = game.Index() // while the game starts
	if !o.Headless {
		p.patience = playedPatience
	}
	writeErr := p.receive(r.take)
	if writeErr != nil && o.Stopped != nil {
		o.Stopped(writeErr)
	}
	if r.End, err = p.wait(); err != nil {
		return nil, err
	}
	if r.Report = p.report; writeErr == nil {
		writeErr = r.finish(p, r.End, r.Report)
	}
	if writeErr != nil {
		return &r.Recording, fmt.Errorf("the tape stops short of tick %d: %w", r.Ticks, writeErr)
	}
	return &r.Recording, nil
}

func headerFor(game *instrument.Game, o RecordOptions, repo *repository) tape.Header {
	h := tape.Header{
		Started: time.Now().UTC().Truncate(time.Second), Reprise: Version(), Walker: walk.Version,
		Package: game.Package, Module: game.Module, Tags: game.Tags, Build: game.ID, Revision: repo.revision, Modified: len(repo.changed) > 0,
		Go: game.Go, Engine: game.Engine, OS: game.GOOS, Arch: game.GOARCH, FMA: cpu.X86.HasFMA && game.GOARCH == "amd64",
		Seed: rand.Uint64(), Args: append([]string{programName(game.Binary)}, o.Args...), Headless: o.Headless, Parallel: o.Parallel, Monkey: o.Monkey,
	}
	h.Local = WirePaths(game.Config.Local)
	if o.Seed != nil {
		h.Seed = *o.Seed
	}
	return h
}

// recorder puts what a game sends on its tape.
type recorder struct {
	Recording
	writer   *tape.Writer
	outlines *outline.Index
	outlined map[string]bool
	files    *fileStore
	inputs   lastInputs
	maxBytes int64
	full     bool
	mu       sync.Mutex // the watchdog writes too
}

func newRecorder(game *instrument.Game, writer *tape.Writer, repo *repository) *recorder {
	r := &recorder{writer: writer, outlined: map[string]bool{}, files: newFileStore(writer, repo)}
	for _, c := range game.Caveats {
		_ = r.take(wire.Record{Kind: wire.KindCaveat, Payload: wire.Marshal(c)}) // a definition is only buffered
	}
	return r
}

func (r *recorder) take(record wire.Record) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch record.Kind {
	case wire.KindUpdate:
		r.Ticks++
		r.inputs.add(r.Ticks, record.Payload)
		r.full = r.full || r.maxBytes > 0 && r.writer.Size() >= r.maxBytes
	case wire.KindSite:
		site, _ := wire.Unmarshal[wire.Site](record.Payload) // a zero Site has no outline
		if o, ok := r.outlines.Around(site.File, site.Line); ok && !r.outlined[o.Name] {
			r.outlined[o.Name] = true
			_ = r.writer.Write(wire.Record{Kind: wire.KindOutline, Payload: wire.Marshal(o)}) // the next Write says so too
		}
	case wire.KindCaveat:
		if c, err := wire.Unmarshal[wire.Caveat](record.Payload); err == nil {
			r.Caveats = append(r.Caveats, c)
		}
	case wire.KindContent:
		if !r.full {
			return r.files.store(record.Payload)
		}
	}
	if record.Kind.IsControl() || r.full {
		return nil
	}
	return r.writer.Write(record)
}
