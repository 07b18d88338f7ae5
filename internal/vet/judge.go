package vet

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/reprise/reprise/internal/finding"
)

// Hazard is a finding of vet. Its files are absolute.
type Hazard struct {
	finding.Finding
	Column int  `json:"column"`
	Fix    *Fix `json:"fix,omitempty"`
	// Harmless says that the difference is only drawn or logged.
	Harmless bool `json:"-"`

	at token.Position
}

// hazards returns what Update reaches and is changed by, by kind and place.
func (p *program) hazards() (found []Hazard) {
	f := p.flows()
	for _, fn := range p.update.order {
		for _, h := range fn.Hazards {
			if judged, ok := p.judge(f, fn, h); ok {
				found = append(found, judged)
			}
		}
	}
	found = append(found, p.drawMutations(f)...)
	slices.SortStableFunc(found, func(a, b Hazard) int {
		return cmp.Or(slices.Index(Kinds, a.Kind)-slices.Index(Kinds, b.Kind), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return oneALine(found)
}

// oneALine merges the hazards of one kind on one line, with their fixes.
func oneALine(sorted []Hazard) (merged []Hazard) {
	for _, h := range sorted {
		n := len(merged)
		if n == 0 || merged[n-1].Kind != h.Kind || merged[n-1].File != h.File || merged[n-1].Line != h.Line {
			merged = append(merged, h)
			continue
		}
		switch last := &merged[n-1]; {
		case h.Harmless:
		case last.Harmless:
			*last = h
		case last.Fix == nil || h.Fix == nil:
			last.Fix = nil // a line is mended whole or not at all
		default:
			last.Fix = &Fix{last.Fix.Message, slices.Concat(last.Fix.Edits, h.Fix.Edits)}
		}
	}
	return merged
}

func (p *program) judge(f *flows, fn *function, h hazard) (Hazard, bool) {
	seeds, at := []taint{{at: h.Origin, onlyOrder: h.OnlyOrder}}, h.At
	var (
		end     = f.follow(seeds, h.Kind == finding.WallClock)
		details []string
	)
	for _, w := range p.unorderedWrites(fn, h) {
		next := f.follow([]taint{{at: w.Node, onlyOrder: w.Manner == appends}}, false)
		if end.feeds.Kind != nowhere || next.feeds.Kind == nowhere && (len(next.rests) == 0 || len(end.rests) > 0) {
			end.rests = append(end.rests, next.rests...)
			continue
		}
		end.feeds, end.rests = next.feeds, append(end.rests, next.rests...)
		details = []string{fmt.Sprintf("through %s, written at %s:%d", w.Text, filepath.Base(w.At.Filename), w.At.Line)}
	}
	reached, harmless := end.feeds, false
	if reached.Kind == nowhere {
		if len(end.rests) == 0 {
			return Hazard{}, false
		}
		i := slices.IndexFunc(end.rests, func(n node) bool { return !f.isOnlyShown(n) })
		reached, harmless = end.rests[max(i, 0)], i < 0
	} else if len(end.rests) > 0 {
		reached = end.rests[0]
	}
	message := h.Subject + " decides " + reached.label()
	if harmless {
		message, h.Remedy, h.Fix, details = message+", which is only drawn or logged", "", nil, nil
	}
	return Hazard{
		Finding: finding.Finding{Kind: h.Kind, Message: message, File: at.Filename, Line: at.Line, Details: details, Remedy: h.Remedy, Stack: p.update.stack(fn, at)},
		Column:  at.Column, Fix: h.Fix, Harmless: harmless, at: at,
	}, true
}

// unorderedWrites returns the writes of a hazard's region whose outcome depends on the order.
func (p *program) unorderedWrites(fn *function, h hazard) (unordered []write) {
	if h.Region == nil {
		return nil
	}
	writes, reads := p.writesOf(h.Region, true), p.readsOf(h.Region)
	changesElements := slices.ContainsFunc(writes, func(w write) bool { return w.Holder == element })
	for _, w := range writes {
		var matters bool
		switch {
		case h.Region.Exits:
			matters = w.Manner != setsOne || w.Holder == element
		case w.Holder == element:
		case h.Kind == finding.GoroutineOrder && !h.Awaited:
			matters = w.Manner != appends || !h.Once // one sender keeps a channel's order
		case h.Once:
			matters = w.Manner <= appends && p.hasRival(fn, h, w)
		case w.Manner == commutes:
			matters = reads[w.Node] && h.Kind == finding.MapOrder
		case w.Manner == setsOne:
			matters = reads[w.Node] && changesElements && slices.Contains(h.Region.Reads, w.Node) ||
				slices.ContainsFunc(writes, func(o write) bool {
					return o.Node == w.Node && o.Manner == setsOne && o.Value != w.Value && o.Holder != element
				})
		default:
			matters = w.Manner <= appends
		}
		if matters {
			unordered = append(unordered, w)
		}
	}
	return unordered
}

// hasRival reports whether another goroutine that fn starts writes the same place.
func (p *program) hasRival(fn *function, h hazard, w write) bool {
	return slices.ContainsFunc(fn.Hazards, func(other hazard) bool {
		return other.Kind == finding.GoroutineOrder && other.At != h.At &&
			slices.ContainsFunc(p.writesOf(other.Region, true), func(o write) bool { return o.Node == w.Node && o.Text == w.Text })
	})
}

// drawMutations returns the writes under Draw and Layout from which Update computes state.
func (p *program) drawMutations(f *flows) (found []Hazard) {
	for _, root := range p.draw.order {
		if p.draw.caller[root.ID].from != nil {
			break
		}
		for _, w := range p.effects[root.ID] {
			if !w.Own || w.Guessed || !w.Node.isState() || w.Manner == fillsLazily {
				continue
			}
			if end := f.follow([]taint{{at: w.Node}}, false); end.feeds.Kind != nowhere {
				found = append(found, Hazard{Column: w.At.Column, at: w.At, Finding: finding.Finding{
					Kind: finding.DrawMutation, File: w.At.Filename, Line: w.At.Line,
					Message: fmt.Sprintf("%s changes %s, from which Update computes %s", root.Name, w.Text, end.feeds.label()),
					Remedy:  "make this change in Update, or give Draw a copy of its own",
				}})
			}
		}
	}
	return found
}

// stack returns the shortest chain of calls from a root to a place in fn.
func (r reach) stack(fn *function, at token.Position) (frames []finding.StackFrame) {
	for {
		frames = append(frames, finding.StackFrame{File: at.Filename, Line: at.Line, Function: fn.Name})
		by := r.caller[fn.ID]
		if by.from == nil {
			return frames
		}
		fn, at = by.from, by.call.At
	}
}
