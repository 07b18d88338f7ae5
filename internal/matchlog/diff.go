package matchlog

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/peers"
	"github.com/reprise/reprise/internal/tapediff"
	"github.com/reprise/reprise/internal/timeline"
)

// parting is the first frame at which two files differ.
type parting struct {
	a, b  *File
	frame int64
	// commands is the first frame up to it whose commands differ, or -1.
	commands int64
	exact    bool // both hold the frame before, or begin here
}

func (f *File) at(frame int64) (Frame, bool) {
	i, ok := slices.BinarySearchFunc(f.Frames, frame, func(f Frame, n int64) int { return cmp.Compare(f.Frame, n) })
	if !ok {
		return Frame{}, false
	}
	return f.Frames[i], true
}

// Diff compares the files of two or more peers.
func Diff(files []*File) (*peers.Result, error) {
	result := new(peers.Result)
	var first *parting
	for i, a := range files {
		if a.Cut {
			result.Note(a.Name + " is cut short; its whole lines were read")
		}
		for _, b := range files[i+1:] {
			if err := checkComparable(a, b); err != nil {
				return nil, err
			}
			agreed, p := compare(a, b)
			if result.Agreed = max(result.Agreed, agreed); p != nil && (first == nil || p.frame < first.frame) {
				first = p
			}
		}
	}
	switch reporter := slices.IndexFunc(files, func(f *File) bool { return f.Desync != nil }); {
	case first != nil:
		return result, first.explain(result, files)
	case result.Agreed == 0:
		return nil, fmt.Errorf("could not tell: %s has no frame in common with the others", files[0].Name)
	case reporter >= 0:
		result.Note(fmt.Sprintf("%s reports a desync at frame %d: with a peer whose report is not among these, or that is over by the frame reported", files[reporter].Name, *files[reporter].Desync))
	}
	return result, nil
}

func checkComparable(a, b *File) error {
	switch {
	case a.Build != b.Build:
		return fmt.Errorf("%s is of another build than %s (%q and %q), which is no desync to look for", a.Name, b.Name, a.Build, b.Build)
	case a.Stamp != b.Stamp || a.Revision != b.Revision && a.Revision != 0 && b.Revision != 0:
		return fmt.Errorf("%s is of another build than %s (by its revision, or the types of its state), which is no desync to look for", a.Name, b.Name)
	case a.Match != b.Match:
		return fmt.Errorf("%s is of match %d and %s of match %d; only the peers of one match can be compared", a.Name, a.Match, b.Name, b.Match)
	}
	return nil
}

func compare(a, b *File) (agreed int, _ *parting) {
	p := &parting{a: a, b: b, commands: -1}
	last := int64(-1)
	for _, x := range a.Frames {
		y, ok := b.at(x.Frame)
		if !ok {
			continue
		}
		if p.commands < 0 && !bytes.Equal(x.Commands, y.Commands) {
			p.commands = x.Frame
		}
		if x.differs(y) {
			p.frame, p.exact = x.Frame, last == x.Frame-1
			return agreed, p
		}
		agreed, last = agreed+1, x.Frame
	}
	return agreed, nil
}

func (p *parting) explain(r *peers.Result, files []*File) (err error) {
	a, b := p.a, p.b
	f := finding.Finding{Kind: finding.Divergence}
	if a.State != nil && b.State != nil && a.StateAt == b.StateAt {
		if r.Explanation, err = tapediff.ExplainDifferences(timeline.Diff(a.State, b.State), nil, [2]bool{}); err != nil {
			return err
		}
		f = r.Finding([2]tapediff.Side{}, tapediff.Pair{})
		f.Tick = nil
	}
	frame := p.frame
	if a.Desync != nil && b.Desync != nil && !p.exact {
		frame = min(frame, max(*a.Desync, *b.Desync)) // a report holds few of the older frames
	}
	r.Compared, f.Frame = []string{a.Name, b.Name}, &frame
	f.Message = fmt.Sprintf("the simulations of %s and %s first differ at frame %d", a.Name, b.Name, frame)
	switch {
	case a.State == nil || b.State == nil:
	case a.StateAt != b.StateAt:
		f.Details = append(f.Details, fmt.Sprintf("the states are of frames %d and %d, and cannot be compared: a peer left before they had settled on one", a.StateAt, b.StateAt))
	case a.StateAt != frame:
		f.Details = append(f.Details, fmt.Sprintf("the values are those of frame %d, the first that all peers still held", a.StateAt))
	}
	if p.commands >= 0 && p.commands <= frame {
		r.First, f.Details = peers.FromCommands, append(f.Details, peers.CommandsDiffer(p.commands))
	} else if p.exact {
		r.First, f.Details = peers.FromState, append(f.Details, peers.StateDiffers(frame))
	}
	if a.Platform != b.Platform {
		f.Details = append(f.Details, fmt.Sprintf("the platforms differ: %s and %s", a.Platform, b.Platform))
	}
	if len(files) > 2 {
		var verdict string
		r.Odd, verdict = peers.OddOnes(groupsAt(files, p.frame))
		f.Details = append([]string{verdict}, f.Details...)
	}
	f.Remedy = "for the line, record the peers with reprise record or reprise build, and diff their tapes; or try reprise check"
	r.Add(f)
	return nil
}

// groupsAt groups the names of the files that hold a frame by its hashes.
func groupsAt(files []*File, frame int64) (groups [][]string) {
	var hashes []Frame
	for _, f := range files {
		if mine, ok := f.at(frame); ok {
			i := slices.IndexFunc(hashes, func(other Frame) bool { return !mine.differs(other) })
			if i < 0 {
				i, hashes, groups = len(hashes), append(hashes, mine), append(groups, nil)
			}
			groups[i] = append(groups[i], f.Name)
		}
	}
	return groups
}
