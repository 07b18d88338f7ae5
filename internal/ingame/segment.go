package ingame

import "github.com/reprise/reprise/internal/wire"

// tape is a replay's view of its tape: the segment that is running, taken
// apart, and the callback that begins the next.
var tape segments

type segments struct {
	in   *wire.RecordReader
	next wire.Record
	// arena holds the payloads that the running segment keeps.
	arena     []byte
	checks    []wire.Record
	handovers []handover // still to happen
}

// handover is a wire.Handover with the time at which a timer fired.
type handover struct {
	wire.Handover
	at instant
}

// isLast reports whether the running segment is the tape's last.
func (s *segments) isLast() bool { return s.next.Kind == wire.KindTapeEnd }

// unload forgets the running segment.
func (s *segments) unload() {
	s.arena, s.checks, s.handovers = s.arena[:0], s.checks[:0], s.handovers[:0]
	clock.beginSegment()
}

// load reads the records up to the next callback.
func (s *segments) load() {
	s.unload()
	for {
		r, err := s.in.Next()
		if err != nil {
			r = wire.Record{Kind: wire.KindTapeEnd}
		}
		if r.Kind.IsCallback() || r.Kind == wire.KindTapeEnd {
			s.next = wire.Record{Kind: r.Kind, Payload: append(s.next.Payload[:0], r.Payload...)}
			return
		}
		s.take(r)
	}
}

func (s *segments) take(r wire.Record) {
	switch r.Kind {
	case wire.KindCheck, wire.KindQuickCheck, wire.KindNearCheck, wire.KindHash, wire.KindFieldHashes:
		s.checks = append(s.checks, wire.Record{Kind: r.Kind, Payload: s.keep(r.Payload)})
	case wire.KindClock:
		clock.loadRead(decode[wire.ClockRead](r.Payload))
	case wire.KindWallOffset:
		clock.loadOffset(decode[int64](r.Payload))
	case wire.KindAnswer, wire.KindPending:
		answers.load(r.Kind, s.keep(r.Payload))
	case wire.KindHandover:
		h := handover{Handover: decode[wire.Handover](r.Payload)}
		if h.Kind == wire.TimerFired {
			h.at = clock.loadDelta(h.Arg)
		}
		s.handovers = append(s.handovers, h)
	case wire.KindContent:
		loadContent(decode[wire.Content](r.Payload))
	}
}

func (s *segments) keep(payload []byte) []byte {
	start := len(s.arena)
	s.arena = append(s.arena, payload...)
	return s.arena[start:len(s.arena):len(s.arena)]
}

func decode[T any](payload []byte) T {
	v, err := wire.Unmarshal[T](payload)
	mustDecode(err)
	return v
}

func mustDecode(err error) {
	if err != nil {
		leaveTape("a record that is malformed", place{})
	}
}
