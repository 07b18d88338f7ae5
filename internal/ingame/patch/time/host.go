// Package time puts the clock, timers and time zones on the tape.
//
//reprise:into time
package time

import "unsafe"

// Stand-ins for the real ones.
type (
	Duration int64
	Time     struct {
		setMono  func(int64)
		UnixNano func() int64
		Sub      func(Time) Duration
		ext      int64
	}
	Timer struct {
		C              <-chan Time
		unpatchedStop  func() bool
		unpatchedReset func(Duration) bool
		repriseTimerMark
	}
	Ticker struct {
		unpatchedStop  func()
		unpatchedReset func(Duration)
		repriseTickerMark
	}
	Location struct {
		name, extend string
		zone         []zone
		tx           []zoneTrans
	}
	zone      struct{}
	zoneTrans struct{}
)

// Unix stands in for the real one.
var Unix func(sec, nsec int64) Time

var (
	localLoc    Location
	startNano   int64
	runtimeNano func() int64
	syncTimer   func(chan Time) unsafe.Pointer

	unpatchedNow                   func() Time
	unpatchedSince, unpatchedUntil func(Time) Duration
	unpatchedNewTimer              func(Duration) *Timer
	unpatchedAfterFunc             func(Duration, func()) *Timer
	unpatchedNewTicker             func(Duration) *Ticker
	unpatchedInitLocal             func()
	unpatchedLoadLocation          func(string) (*Location, error)
)
