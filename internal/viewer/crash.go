package viewer

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/reprise/reprise/internal/crash"
	"github.com/reprise/reprise/internal/crash/triage"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/timeline"
)

const (
	// The strip of a crash has stripLength pictures, stripStep ticks apart. One reel must cover them.
	stripLength, stripStep = 4, 60
	// lastPlay is how many ticks before a crash its link to play begins.
	lastPlay = 300
)

// crashList is the answer of crash.
type crashList struct {
	report
	Groups []triage.Group
	// Whole and Source are there if one crash was read.
	Whole  *crash.Report `json:"report"`
	Source *triage.Excerpt
}

func (v *Viewer) readCrashes(ctx context.Context, _ progress) (*crashList, error) {
	return ask[crashList](ctx, v, []string{"crash"}, v.subject.Crashes...)
}

type crashPane struct {
	// Groups is empty if there is only one.
	Groups []crashGroup
	Notes  []finding.Finding
	One    *crashDetail
}

type crashGroup struct {
	triage.Group
	Crash    finding.Finding
	Number   int
	Selected bool
}

type crashDetail struct {
	Card card
	*crash.Report
	Group      triage.Group
	Run        *run // nil for a traceback in a text file
	Goroutines []goroutines
	Strip      []*shot
	PlayFrom   timeline.Tick
}

type goroutines struct {
	Names, State string
	Stack        stack
}

// shot is a picture of a run that is fetched by the page, or that an export holds.
type shot struct {
	Run     int
	Tick    timeline.Tick
	Caption string
	PNG     []byte
}

func (v *Viewer) crash(ctx context.Context, q query) (*crashPane, error) {
	list, err := v.crashes.get(ctx)
	if err != nil {
		return nil, err
	}
	pane, number := &crashPane{Notes: list.Notes}, q.number("crash")
	if len(list.Groups) == 0 {
		return pane, nil
	}
	if number < 0 || number >= len(list.Groups) {
		return nil, errors.New("there is no such group of crashes")
	}
	group, one := list.Groups[number], list
	if list.Whole == nil {
		for i, g := range list.Groups {
			pane.Groups = append(pane.Groups, crashGroup{g, list.Findings[i], i, i == number})
		}
		if one, err = ask[crashList](ctx, v, []string{"crash"}, group.Shortest); err != nil {
			return nil, err
		}
		if pane.Notes = append(one.Notes, list.Notes...); one.Whole == nil { // a text file with several tracebacks
			one = &crashList{report: report{Findings: list.Findings[number:]}, Whole: new(crash.Report)}
		}
	}
	pane.One = v.crashDetail(group, one)
	return pane, nil
}

func (v *Viewer) crashDetail(group triage.Group, one *crashList) *crashDetail {
	d := &crashDetail{Report: one.Whole, Group: group}
	if r, err := v.addRun(RunFile{Name: group.Shortest, Entries: group.Shortest}); err == nil {
		d.Run = r
		last := timeline.Tick(r.tape.Ticks)
		d.PlayFrom = max(last-lastPlay, 1)
		for tick := last - (stripLength-1)*stripStep; tick <= last; tick += stripStep {
			if tick > 0 {
				d.Strip = append(d.Strip, &shot{Run: r.ID, Tick: tick})
			}
		}
	}
	d.Card = newFindingsPane(report{Findings: one.Findings[:1]}, d.Run).Cards[0]
	d.Card.IsPage = true
	if e := one.Source; e != nil {
		d.Card.Code = &code{File: e.File, Line: e.Line, Lines: highlight(languages[path.Ext(e.File)], strings.Join(e.Lines, "\n"), e.First)}
	}
	for _, g := range one.Whole.Goroutines {
		shown := goroutines{Names: g.Names(), State: g.State, Stack: stack{Run: d.Card.Stack.Run}}
		for _, frame := range g.Stack {
			shown.Stack.Frames = append(shown.Stack.Frames, frame.StackFrame)
		}
		d.Goroutines = append(d.Goroutines, shown)
	}
	return d
}
