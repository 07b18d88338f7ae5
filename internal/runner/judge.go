package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// shownFields is how many differing fields a finding names.
const shownFields = 8

// Judge compares a replay with its recording. An error says that it could not tell.
func (o *Outcome) Judge() (finding.Report, error) {
	var report finding.Report
	recorded, crash := o.tape.End, o.End.Crash
	switch {
	case o.Stopped == wire.StopGaveUp:
		return report, errors.New("the replay could not go on")
	case len(o.Mismatches) > 0:
		report.Add(o.divergence())
	case o.LeftTape != nil:
		return report, o.leftTape()
	case crash != nil:
		report.Add(o.compareCrash(*crash))
	case o.Killed() != nil:
		return report, o.Killed()
	case o.Stopped == wire.StopAtTick || o.Stopped == wire.StopByUser:
	case o.Ticks < o.tape.Ticks:
		report.Add(o.diverged(o.Ticks, fmt.Sprintf("the game ended at tick %d, but the recording went on to tick %d", o.Ticks, o.tape.Ticks)))
	case recorded == nil:
	case recorded.Full && recorded.Crash != nil:
		return report, fmt.Errorf("%s reached its cap at tick %d, before the crash, so the replay cannot reach it; build with a larger --keep", o.tape.Name, o.tape.Ticks)
	case recorded.Full:
	case recorded.Crash != nil && killedFromOutside(recorded) && o.Stopped == wire.StopTapeEnd:
		killed := *recorded.Crash
		killed.Details = []string{"the replay reached the point at which the recording was killed from outside"}
		report.Add(killed)
	case recorded.Crash != nil && o.tape.Header.Parallel && o.game.ID == o.tape.Header.Build:
		return report, fmt.Errorf("the recorded crash (%s) did not come again. It was recorded with --parallel, so a race is likely: record with --parallel --race", recorded.Crash.Message)
	case recorded.Crash != nil && dependsOnMachine(recorded.Crash.Cause) && o.game.ID == o.tape.Header.Build:
		return report, fmt.Errorf("the recorded crash (%s) did not come again, though this is the very build that was recorded: it depends on the machine's speed or memory. See it with: reprise crash %s", recorded.Crash.Message, o.tape.Name)
	case recorded.Crash != nil:
		report.Note("the recorded crash (" + recorded.Crash.Message + ") did not come again")
	case recorded.Signal == "" && o.Stopped == wire.StopTapeEnd:
		report.Add(o.diverged(o.Ticks, fmt.Sprintf("the recording ended at tick %d, but the game now goes on", o.Ticks)))
	}
	o.addNotes(&report)
	return report, nil
}

func (o *Outcome) addNotes(report *finding.Report) {
	h := o.tape.Header
	if o.tape.End == nil {
		report.Note(fmt.Sprintf("%s is cut short: it holds %d ticks, up to its last whole chunk", o.tape.Name, o.tape.Ticks))
	}
	if h.Walker != walk.Version {
		report.Note("the tape's hashes are of another version of reprise, and were not checked")
	}
	if h.Parallel {
		report.Note("the tape was recorded with --parallel: it holds only what the main goroutine saw, and no hashes")
	}
	for _, c := range o.Caveats {
		if !slices.Contains(o.tape.Caveats, c) {
			report.Notes = append(report.Notes, CaveatNote(c))
		}
	}
	if len(report.Findings) > 0 {
		for _, c := range o.tape.Caveats {
			report.Notes = append(report.Notes, CaveatNote(c))
		}
	}
}

// CaveatNote returns the note that tells of a caveat.
func CaveatNote(c wire.Caveat) finding.Finding {
	return finding.Finding{Message: "may be inexact: " + c.Reason, File: c.File, Line: c.Line}
}

func (o *Outcome) divergence() finding.Finding {
	first, last := o.Mismatches[0], o.Mismatches[len(o.Mismatches)-1]
	message := "the state is not as recorded"
	switch {
	case first.Ended:
		message = "Update ended the game, but the recording went on"
	case first.WentOn:
		message = "Update ended the game in the recording, but now goes on"
	case first.Agreed+1 < first.Tick && first.Agreed > 0:
		message += fmt.Sprintf("; it last was at tick %d, and the tape has no whole hash between", first.Agreed)
	}
	f := o.diverged(first.Tick, message)
	if n := len(last.Fields); n > 0 {
		fields := strings.Join(last.Fields[:min(n, shownFields)], ", ")
		if n > shownFields {
			fields += fmt.Sprintf(" and %d more", n-shownFields)
		}
		f.Details = append([]string{fmt.Sprintf("fields that differ at tick %d: %s", last.Tick, fields)}, f.Details...)
	}
	if c := o.End.Crash; c != nil {
		f.Details = append(f.Details, fmt.Sprintf("the replay then crashed at tick %d: %s", o.Ticks, c.Message))
	}
	return f
}

func (o *Outcome) diverged(tick wire.Tick, message string) finding.Finding {
	return finding.Finding{Kind: finding.Divergence, Message: message, Tick: finding.Ptr(timeline.Tick(tick)), Details: o.whatChanged()}
}

// whatChanged lists how the replay's circumstances differ from the recording's.
func (o *Outcome) whatChanged() (reasons []string) {
	h, g := o.tape.Header, o.game
	for _, pair := range [][3]string{{"on", h.OS + "/" + h.Arch, g.GOOS + "/" + g.GOARCH}, {"with", h.Go, g.Go}, {"with Ebitengine", h.Engine, g.Engine}} {
		if pair[1] != pair[2] {
			reasons = append(reasons, fmt.Sprintf("the tape was recorded %s %s, and this is %s", pair[0], pair[1], pair[2]))
		}
	}
	if o.options.NoDraw {
		reasons = append(reasons, "Draw was skipped, and it may change the state: try without --no-draw")
	}
	switch {
	case h.Build == g.ID:
		reasons = append(reasons, "this is the very build that was recorded")
	case h.Revision != "" && !h.Modified:
		reasons = append(reasons, fmt.Sprintf("this is another build than the one recorded, which was of revision %.12s", h.Revision))
	default:
		reasons = append(reasons, "this is another build than the one recorded")
	}
	return reasons
}

func (o *Outcome) leftTape() error {
	left, where := o.LeftTape, "the game"
	if left.File != "" {
		where = fmt.Sprintf("%s:%d", left.File, left.Line)
	}
	return fmt.Errorf("the replay left the tape at tick %d: %s asked for %s, which the recording did not (%s)",
		left.Tick, where, left.Asked, strings.Join(o.whatChanged(), "; "))
}
