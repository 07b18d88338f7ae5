package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/reprise/reprise/internal/wire"
)

const (
	// A reel starts reelBehind ticks before the one wanted, for steps back, and
	// stays reelAhead ticks in front of it.
	reelBehind = 200
	reelAhead  = 180
	// reelReach is how far a reel runs on to a tick. A new replay gets further sooner,
	// since it draws nothing on its way.
	reelReach = 600
	reelBytes = 256 << 20
	// reelIdle is how long a replay is kept waiting for the next step.
	reelIdle = 5 * time.Minute
)

// reel is a replay that draws every frame, as far as is wanted. Its film's mu guards it.
type reel struct {
	next, wanted wire.Tick
	moved        chan struct{}
	stop         context.CancelFunc
	ended        bool
	err          error
}

var errIdle = errors.New("the pictures were not wanted")

// exact waits for the picture of a tick.
func (f *film) exact(ctx context.Context, tick wire.Tick) (*picture, error) {
	drawn, err := f.drawnAt(ctx, tick)
	if err != nil {
		return nil, err
	}
	if p, err := f.nearest(ctx, tick); err != nil || p != nil && p.exact {
		f.keepAhead(drawn)
		return p, err
	}
	return track(ctx, f.run.v.work, fmt.Sprintf("drawing tick %d", tick), 0, func(ctx context.Context, _ progress) (*picture, error) {
		f.mu.Lock()
		r := f.reelFor(drawn)
		for {
			p, err := f.lookUp(drawn)
			changed, ended := f.changed, r.ended
			f.mu.Unlock()
			if err != nil || p != nil && p.exact {
				return p, err
			}
			if ended {
				return nil, cmp.Or(r.err, errIdle)
			}
			select {
			case <-changed:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			f.mu.Lock()
		}
	})
}

// keepAhead lets a reel that is running follow play.
func (f *film) keepAhead(tick wire.Tick) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r := f.reel; r != nil && tick < r.next+reelReach {
		r.want(tick)
	}
}

func (r *reel) want(tick wire.Tick) {
	r.wanted = max(r.wanted, tick)
	select {
	case r.moved <- struct{}{}:
	default:
	}
}

// reelFor returns a reel that will come to a tick. The caller holds mu.
func (f *film) reelFor(tick wire.Tick) *reel {
	if r := f.reel; r != nil && !r.ended && r.next <= tick && tick < r.next+reelReach {
		r.want(tick)
		return r
	} else if r != nil {
		r.stop()
	}
	schedule, _ := f.schedule.peek()
	first, _ := slices.BinarySearch(schedule, tick-reelBehind)
	ctx, stop := context.WithCancel(f.run.v.work.ctx)
	r := &reel{next: schedule[first], wanted: tick, moved: make(chan struct{}, 1), stop: stop}
	f.reel = r
	f.run.v.work.running.Go(func() {
		defer stop()
		err := f.shoot(ctx, schedule[first:], func(tick wire.Tick, data []byte) error { return f.wind(ctx, r, tick, data) })
		f.mu.Lock()
		defer f.mu.Unlock()
		if r.ended, r.err = true, err; ctx.Err() != nil {
			r.err = errIdle
		}
		f.announce()
	})
	return r
}

// wind keeps a reel's picture, and waits until the next is wanted.
func (f *film) wind(ctx context.Context, r *reel, tick wire.Tick, data []byte) error {
	f.mu.Lock()
	f.size, f.near[tick], r.next = f.size+len(data)-len(f.near[tick]), data, tick+1
	if f.size > reelBytes {
		f.forgetFarFrom(r.wanted)
	}
	f.announce()
	for tick >= r.wanted+reelAhead {
		f.mu.Unlock()
		select {
		case <-r.moved:
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(reelIdle):
			return errIdle
		}
		f.mu.Lock()
	}
	f.mu.Unlock()
	return nil
}

func (f *film) forgetFarFrom(tick wire.Tick) {
	distance := func(t wire.Tick) wire.Tick { return max(t-tick, tick-t) }
	for _, far := range slices.SortedFunc(maps.Keys(f.near), func(a, b wire.Tick) int { return cmp.Compare(distance(b), distance(a)) }) {
		if f.size > reelBytes*3/4 && far != tick {
			f.size -= len(f.near[far])
			delete(f.near, far)
		}
	}
}
