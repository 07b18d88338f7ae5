package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/play"
	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/shrink"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
)

const (
	// shrinkFor is the most time that goes into shrinking one finding.
	shrinkFor = time.Minute
	// mostTries is how many sightings of a fault are followed up, if it does not repeat.
	mostTries = 3
	// shownSteps is how many steps a finding lists; its script has all.
	shownSteps = 24
)

// sighting is a fault, by its signature, however often it has come.
type sighting struct {
	first   finding.Finding
	tries   int
	settled bool
}

// settle deals with a fault that a run of p had. All other trials wait meanwhile.
func (h *hunter) settle(ctx context.Context, p play.Play, fault finding.Finding) error {
	if h.isSettled(fault) {
		return nil
	}
	h.turn.Lock()
	defer h.turn.Unlock()
	if h.isSettled(fault) || h.enough() || ctx.Err() != nil {
		return nil
	}
	s := h.sightings[fault.Signature]
	h.update(func() { s.tries, h.shrinking = s.tries+1, fault.Message })
	defer h.update(func() { h.shrinking = "" })
	if fault.Cause == finding.Hang {
		if hangs, err := h.reallyHangs(ctx, p, fault); !hangs {
			return err
		}
	}
	result, err := shrink.Play(ctx, p, fault, shrink.Options{Rig: h.Rig, Parallel: h.Parallel, For: shrinkFor, Stall: h.stall})
	if errors.Is(err, shrink.ErrFlaky) {
		return nil
	} else if err != nil {
		return err
	}
	found, err := h.save(result)
	if err != nil {
		return err
	}
	h.update(func() { s.settled, h.found = true, append(h.found, found) })
	if h.Found != nil {
		h.Found(found)
	}
	return nil
}

func (h *hunter) isSettled(fault finding.Finding) (settled bool) {
	h.update(func() {
		s := h.sightings[fault.Signature]
		if s == nil {
			s = &sighting{first: fault}
			h.sightings[fault.Signature] = s
		}
		settled = s.settled || s.tries >= mostTries
	})
	return settled
}

// reallyHangs gives a game that a trial gave up on its full time. One that was
// only slow gets longer from then on.
func (h *hunter) reallyHangs(ctx context.Context, p play.Play, fault finding.Finding) (bool, error) {
	outcome, err := h.Try(ctx, p, nil)
	if ctx.Err() != nil {
		return false, nil //nolint:nilerr // being interrupted is how a hunt ends
	} else if err != nil {
		return false, err
	}
	hangs := outcome.Fault != nil && outcome.Fault.Cause == finding.Hang && outcome.Ticks <= p.Ticks
	h.update(func() {
		if h.stall = max(h.stall, outcome.Stall); !hangs {
			h.stall = max(h.stall, play.QuickHang(0)/2)
			h.sightings[fault.Signature].tries--
		}
	})
	return hangs, nil
}

func (h *hunter) save(result *shrink.Result) (finding.Finding, error) {
	f := result.Fault
	name := filepath.Join(h.Folder, cmp.Or(string(f.Cause), string(f.Kind))+"-"+f.Signature)
	script := "# " + strings.ReplaceAll(term.Safe(f.Message), "\n", "\n# ") + "\n" + strings.Join(result.Play.Script(), "\n") + "\n"
	if err := errors.Join(replace.Bytes(name+".tape", result.Tape), replace.Bytes(name+".script", []byte(script))); err != nil {
		return f, err
	}
	return described(f, name+".tape", result.Play, result.Notes), nil
}

func described(f finding.Finding, path string, p play.Play, notes []string) finding.Finding {
	steps := p.Steps()
	switch n := len(steps); {
	case n == 0:
		steps = []string{"it needs no input"}
	case n > shownSteps:
		steps = append(steps[:shownSteps], fmt.Sprintf("and %d more steps", n-shownSteps))
	}
	f.Tape, f.Confirmed, f.Details = path, new(true), slices.Concat(steps, notes, f.Details)
	return f
}

// tapesIn lists the tapes of a folder's findings.
func tapesIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed has none
	for _, e := range entries {
		if filepath.Ext(e.Name()) == ".tape" && e.Name()[0] != '.' {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

// recall replays the tapes of earlier findings. Those that still fail are
// findings of this hunt too, and are not looked for again.
func (h *hunter) recall(ctx context.Context) {
	for _, path := range tapesIn(h.Folder) {
		f, err := h.recallOne(ctx, path)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			h.notes = append(h.notes, fmt.Sprintf("an earlier finding could not be replayed: %v", err))
		case f == nil:
			h.notes = append(h.notes, path+" no longer fails; keep it as a test for reprise verify")
		case h.sightings[f.Signature] == nil:
			h.sightings[f.Signature], h.found = &sighting{first: *f, settled: true}, append(h.found, *f)
		}
	}
}

func (h *hunter) recallOne(ctx context.Context, path string) (*finding.Finding, error) {
	t, err := tape.Load(path)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if strings.HasPrefix(filepath.Base(path), string(finding.Invariant)) && !slices.ContainsFunc(h.Never, func(condition string) bool {
		return strings.Contains(path, play.InvariantSignature(condition))
	}) {
		return nil, fmt.Errorf("%s breaks a --never that this hunt was not given", path)
	}
	outcome, err := h.Replay(ctx, t, nil)
	switch {
	case err != nil:
		return nil, err
	case outcome.LeftTape != nil:
		return nil, fmt.Errorf("%s does not hold %s, which the game now asks for", path, outcome.LeftTape.Asked)
	case outcome.Fault == nil:
		return nil, nil
	}
	p, err := play.FromTape(t)
	return new(described(*outcome.Fault, path, p, nil)), err
}

// supersedes reports whether one tape of a fault should replace another: it has
// less input, or the fault has been found again in another build.
func supersedes(theirs, ours string) bool {
	a, err := tape.Open(theirs)
	if err != nil {
		return false
	}
	defer a.Close()
	b, err := tape.Open(ours)
	if err != nil {
		return true
	}
	defer b.Close()
	return a.Header.Build != b.Header.Build || cmp.Or(cmp.Compare(a.InputEvents, b.InputEvents), cmp.Compare(a.Ticks, b.Ticks)) < 0
}

func mergeFindings(dir, other string) error {
	for _, theirs := range tapesIn(other) {
		ours := filepath.Join(dir, filepath.Base(theirs))
		if !supersedes(theirs, ours) {
			continue
		}
		for _, ext := range []string{".tape", ".script"} {
			data, err := os.ReadFile(strings.TrimSuffix(theirs, ".tape") + ext)
			if err == nil {
				err = replace.Bytes(strings.TrimSuffix(ours, ".tape")+ext, data)
			}
			if err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
