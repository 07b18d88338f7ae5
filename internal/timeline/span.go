package timeline

import "math"

// Span is a range of ticks that includes both ends.
type Span struct{ From, To Tick }

// Always is the span of all ticks.
var Always = Span{0, math.MaxInt64}

// Contains reports whether t is in the span.
func (s Span) Contains(t Tick) bool { return s.From <= t && t <= s.To }
