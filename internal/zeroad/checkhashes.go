package zeroad

import (
	"context"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
)

// mostDumpedTurns bounds the runs that check dumps by itself. The game can dump
// only from turn 0, and with an AI player a turn takes 16 MB.
const mostDumpedTurns = 100

// testHashes compares a run with the recorded hashes or, where there are none,
// with another run.
func (c *checker) testHashes(ctx context.Context) error {
	expected, passed := c.replay, "got the recorded value for "
	if full, quick := c.replay.hashes(); full+quick == 0 {
		c.sayf("the replay has no hashes, so it is played twice")
		first, err := c.play(ctx, c.replay.withHashes(func(timeline.Tick) string { return strings.Repeat("0", 32) }))
		if err != nil {
			return err
		}
		if len(first.computed.turns) == 0 {
			return first.startError(c.sitting)
		}
		expected = c.replay.withHashes(func(t timeline.Tick) string { return first.computed.turn(t).hash })
		passed = "the replay has none, but two runs got the same value for "
	}
	c.sayf("checking the hashes of %s", term.Count(len(c.replay.turns), "turn"))
	p, err := c.play(ctx, expected, "-hashtest-quick=true")
	if err != nil {
		return err
	}
	var v Verdict
	agreed, err := v.judgeRun(ctx, c.sitting, p)
	if err != nil {
		return err
	}
	explained := false
	if v.Parted != nil && v.Parted.To < mostDumpedTurns {
		if explained, err = c.compareTwoRuns(ctx, &v); err != nil {
			return err
		}
	}
	if !explained {
		v.suggestAfterMismatch(c.replay)
	}
	c.merge("hash test", &v, passed+term.Count(agreed, "hash"))
	return nil
}

// compareTwoRuns finds the value behind a differing hash, if the game does not
// even agree with itself on this machine. It reports whether that is so.
func (c *checker) compareTwoRuns(ctx context.Context, v *Verdict) (bool, error) {
	c.sayf("a hash differs; dumping two runs up to turn %d", v.Parted.To)
	var runs [2]*Files
	for i := range runs {
		p, err := c.play(ctx, c.replay.until(v.Parted.To), "-ooslog", "-hashtest-full=false")
		if err == nil {
			runs[i], err = p.dumps()
		}
		if err != nil {
			return false, err
		}
	}
	twice, err := Diff(ctx, runs[0], runs[1])
	if err != nil {
		return false, err
	}
	if len(twice.Findings) == 0 {
		v.sumUp("Two more runs on this machine agree with each other that far.")
		return false, nil
	}
	v.Summary = append([]string{"Two runs on this one machine differ."}, twice.Summary...)
	v.Findings, v.Notes = append(twice.Findings, v.Findings...), append(v.Notes, twice.Notes...)
	v.Parted, v.AIFirst, v.Partial = twice.Parted, twice.AIFirst, twice.Partial
	return true, nil
}

// withHashes returns the replay with a full hash wherever a network game has
// one, and after its last turn.
func (r *Replay) withHashes(hash func(timeline.Tick) string) *Replay {
	const every = 20
	out := *r
	out.turns = slices.Clone(r.turns)
	for i, t := range out.turns {
		if t.number == 0 || t.number%every == every-1 || t.number == r.last() {
			out.turns[i].hash, out.turns[i].quick = hash(t.number), false
		}
	}
	return &out
}
