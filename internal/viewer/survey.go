package viewer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise/reprise/internal/cache"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/profile"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

// survey is what a plain replay tells: times, output, and whether it repeats.
type survey struct {
	Times profile.Times
	Log   []logLine
	// Partings are the ways in which the replay is not as recorded.
	Partings []finding.Finding
}

func (r *run) makeSurvey(ctx context.Context, report progress) (*survey, error) {
	dir, err := r.folder.get(ctx)
	if err != nil {
		return nil, err
	}
	s, path := new(survey), filepath.Join(dir, "survey.gob")
	if data, err := os.ReadFile(path); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(s) == nil {
		return s, nil
	}
	game, err := r.game.get(ctx)
	if err != nil {
		return nil, err
	}
	s = new(survey)
	var stdout, stderr tickedLog
	outcome, err := runner.Replay(ctx, game, r.tape, runner.ReplayOptions{
		Launch:    runner.Launch{Stdout: &stdout, Stderr: &stderr},
		Configure: func(c *wire.Config) { c.Replay.Timing = &wire.TimingConfig{MarkTicks: true} },
		Receive: func(record wire.Record) error {
			report(int64(len(s.Times)))
			return s.Times.Take(record)
		},
	})
	if err != nil {
		return nil, err
	}
	if err := s.Times.Retime(ctx, game, r.tape, runner.ReplayOptions{NoVerify: true}); err != nil {
		return nil, err
	}
	s.Log = append(stdout.end(), stderr.end()...)
	slices.SortStableFunc(s.Log, func(a, b logLine) int { return cmp.Compare(a.Tick, b.Tick) })
	judged, err := outcome.Judge()
	if err != nil {
		judged.Add(finding.Finding{Kind: finding.Divergence, Message: err.Error(), Tick: finding.Ptr(timeline.Tick(outcome.Ticks))})
	}
	s.Partings = slices.DeleteFunc(judged.Findings, func(f finding.Finding) bool { return f.Kind == finding.Crash && r.crash() != nil })
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(s) == nil {
		_ = cache.WriteFile(path, data.Bytes()) // at worst it is made again
	}
	return s, nil
}
