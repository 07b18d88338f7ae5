package runner

import "github.com/reprise/reprise/internal/wire"

// Parted reports whether the replay went another way than its recording, in its
// state, in what it asked for, or in how it ended.
func (o *Outcome) Parted() bool {
	recorded := o.tape.End
	switch {
	case len(o.Mismatches) > 0, o.LeftTape != nil:
		return true
	case o.Stopped == wire.StopAtTick, o.Stopped == wire.StopByUser:
		return false
	case o.End.Crash != nil, recorded != nil && recorded.Crash != nil && endingOf(recorded) == wire.EndsInCrash:
		return !o.SameCrash()
	}
	return o.Ticks != o.tape.Ticks
}

// PartedAt returns the tick at which Parted came to hold.
func (o *Outcome) PartedAt() wire.Tick {
	if len(o.Mismatches) > 0 {
		return o.Mismatches[0].Tick
	}
	return o.Ticks
}

// OutlivedCrash reports whether the replay was as recorded in all but that it did not die.
func (o *Outcome) OutlivedCrash() bool {
	return endingOf(o.tape.End) == wire.EndsInCrash && len(o.Mismatches) == 0 && o.LeftTape == nil && o.End.Crash == nil && o.Ticks == o.tape.Ticks
}
