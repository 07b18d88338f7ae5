package ingame

import (
	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

var sampler stateSampler

// stateSampler tells an experiment's supervisor of the state around each Update.
type stateSampler struct {
	surveyor *walk.Surveyor
	sample   wire.Sample
	taken    int // the index in Expect
	// Tracked values by place: before this Update, and as last reported.
	before, reported map[uint64]uint64
	held             map[uint64]bool // the values of before
}

func (s *stateSampler) survey(after bool) (survey walk.Survey) {
	if !standsStill() {
		return survey
	}
	if s.surveyor == nil {
		s.surveyor = walk.NewSurveyor(checker.walker, experiment.Scope)
		s.before, s.reported, s.held = map[uint64]uint64{}, map[uint64]uint64{}, map[uint64]bool{}
	}
	if d := experiment.Scope.Detail; d != nil && d.Tick == loop.tick && d.After == after {
		listed := s.surveyor.Survey(d.Leaves)
		emit(wire.KindDetail, wire.Marshal(wire.Detail{Slots: s.surveyor.Slots(), Leaves: listed.Leaves, Large: listed.Large, Misspelt: checker.walker.Misspelt()}))
	}
	return s.surveyor.Survey(false)
}

func (s *stateSampler) beforeUpdate() {
	if !experiment.Scope.Samples(loop.tick) {
		return
	}
	survey := s.survey(false)
	s.sample = wire.Sample{Tick: loop.tick, Before: survey.Hash}
	clear(s.before)
	clear(s.held)
	for _, v := range survey.Tracked {
		s.before[v.Place], s.held[v.Value] = v.Value, true
	}
	if s.taken < len(experiment.Expect) && !wire.Agrees(experiment.Expect[s.taken].Before, survey.Hash) {
		emit(wire.KindSample, wire.Marshal(s.sample))
		stop(wire.StopDiffers)
	}
}

func (s *stateSampler) afterUpdate() {
	if !experiment.Scope.Samples(loop.tick) {
		return
	}
	survey := s.survey(true)
	if s.sample.After, s.sample.Size = survey.Hash, survey.Size; s.sample.Before != 0 && survey.Hash != 0 {
		s.noteChanges(survey.Tracked)
	}
	emit(wire.KindSample, wire.Marshal(s.sample))
	if s.taken < len(experiment.Expect) && !wire.Agrees(experiment.Expect[s.taken].After, survey.Hash) {
		stop(wire.StopDiffers)
	}
	s.taken++
}

func (s *stateSampler) noteChanges(tracked []walk.TrackedValue) {
	if len(tracked)+len(s.reported) == 0 {
		return
	}
	now := make(map[uint64]uint64, len(tracked))
	for _, v := range tracked {
		now[v.Place] = v.Value
		change := wire.TrackedChange{Place: v.Place, Value: v.Value}
		if _, wasThere := s.before[v.Place]; !s.held[v.Value] && wasThere {
			change.What = wire.Computed
		} else if !s.held[v.Value] {
			change.What = wire.Created
		}
		if change.What != wire.Moved || s.reported[v.Place] != v.Value {
			s.sample.Changes = append(s.sample.Changes, change)
		}
	}
	for place := range s.reported {
		if _, stays := now[place]; !stays {
			s.sample.Changes = append(s.sample.Changes, wire.TrackedChange{Place: place, What: wire.Removed})
		}
	}
	s.reported = now
}
