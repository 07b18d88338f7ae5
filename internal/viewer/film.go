package viewer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/reprise/reprise/internal/cache"
	"github.com/reprise/reprise/internal/frames"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/wire"
)

// mostStills is how many pictures of a tape are kept in the cache.
const mostStills = 600

// film is the pictures of a tape. Drawing and keeping every frame of a long one would
// take minutes and gigabytes, so there are two kinds: stills, evenly spread, which
// answer a drag at once; and a reel of every frame near the tick being looked at.
type film struct {
	run      *run
	schedule *lazy[frames.Schedule]
	stills   *lazy[struct{}]

	mu      sync.Mutex
	changed chan struct{} // closed when a picture comes, or a reel ends
	dir     string
	stored  []wire.Tick // the stills, ascending
	near    map[wire.Tick][]byte
	size    int // of near
	reel    *reel
}

// picture is a PNG of the frame that was drawn after a tick.
type picture struct {
	png   []byte
	drawn wire.Tick
	exact bool // it is the frame of the tick that was asked for
}

var errNothingDrawn = errors.New("the game has drawn nothing")

func newFilm(r *run) *film {
	f := &film{run: r, changed: make(chan struct{}), near: map[wire.Tick][]byte{}}
	f.schedule = newLazy(r.v.work, "reading "+r.Title(), 0, func(ctx context.Context, _ progress) (frames.Schedule, error) {
		dir, err := r.folder.get(ctx)
		if err != nil {
			return nil, err
		}
		f.listStills(dir)
		return frames.ScheduleOf(r.tape)
	})
	f.stills = newLazy(r.v.work, "drawing "+r.Title(), int64(r.tape.Ticks), f.drawStills)
	return f
}

func stillName(tick wire.Tick) string { return fmt.Sprintf("%09d.png", tick) }

func (f *film) listStills(dir string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.dir, f.stored = dir, nil
	entries, _ := os.ReadDir(dir) // what is missing is drawn
	for _, e := range entries {
		var tick wire.Tick
		if _, err := fmt.Sscanf(e.Name(), "%d.png", &tick); err == nil {
			f.stored = append(f.stored, tick)
		}
	}
}

func (f *film) drawStills(ctx context.Context, report progress) (none struct{}, err error) {
	schedule, err := f.schedule.get(ctx)
	if err != nil {
		return none, err
	}
	var missing []wire.Tick
	f.mu.Lock()
	for i, tick := range schedule {
		if _, has := slices.BinarySearch(f.stored, tick); !has && (i%(len(schedule)/mostStills+1) == 0 || i == len(schedule)-1) {
			missing = append(missing, tick)
		}
	}
	f.mu.Unlock()
	if len(missing) == 0 {
		return none, nil
	}
	return none, f.shoot(ctx, missing, func(tick wire.Tick, data []byte) error {
		if err := cache.WriteFile(filepath.Join(f.dir, stillName(tick)), data); err != nil {
			return err
		}
		report(int64(tick))
		f.mu.Lock()
		defer f.mu.Unlock()
		i, _ := slices.BinarySearch(f.stored, tick)
		f.stored = slices.Insert(f.stored, i, tick)
		f.announce()
		f.run.v.work.news.Add(1)
		return nil
	})
}

// announce wakes those who wait for a picture. The caller holds mu.
func (f *film) announce() {
	close(f.changed)
	f.changed = make(chan struct{})
}

// shoot passes take the PNG of each of ticks, or says why the replay did not reach them all.
func (f *film) shoot(ctx context.Context, ticks []wire.Tick, take func(wire.Tick, []byte) error) error {
	game, err := f.run.game.get(ctx)
	if err != nil {
		return err
	}
	last, reached := ticks[len(ticks)-1], wire.Tick(-1)
	encoder := png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: new(oneBuffer)}
	var complaints tickedLog
	options := frames.Options{ReplayOptions: runner.ReplayOptions{To: &last, Launch: runner.Launch{Stderr: &complaints}}, Ticks: ticks, Unseen: true}
	outcome, err := frames.Grab(ctx, game, f.run.tape, options, func(frame frames.Frame) error {
		var data bytes.Buffer
		if err := encoder.Encode(&data, frame.Image); err != nil {
			return err
		}
		reached = frame.Tick
		return take(frame.Tick, data.Bytes())
	})
	if err != nil || reached == last {
		return err
	}
	if lines := complaints.end(); outcome.Stopped == wire.StopGaveUp && len(lines) > 0 {
		return errors.New(lines[len(lines)-1].Text)
	}
	return fmt.Errorf("there are no pictures after tick %d, where the replay ended; reprise replay says why", outcome.Ticks)
}

// oneBuffer lets an encoder keep its compressor from one picture to the next.
type oneBuffer struct{ buffer *png.EncoderBuffer }

func (o *oneBuffer) Get() *png.EncoderBuffer  { return o.buffer }
func (o *oneBuffer) Put(b *png.EncoderBuffer) { o.buffer = b }

// drawnAt returns the tick of the frame that stands for a tick: before the first frame, the first.
func (f *film) drawnAt(ctx context.Context, tick wire.Tick) (wire.Tick, error) {
	schedule, err := f.schedule.get(ctx)
	if err != nil {
		return 0, err
	}
	if len(schedule) == 0 {
		return 0, errNothingDrawn
	}
	drawn, _ := schedule.Shown(max(tick, schedule[0]))
	return drawn, nil
}

// nearest returns at once the best picture that there is of a tick, or nil.
func (f *film) nearest(ctx context.Context, tick wire.Tick) (*picture, error) {
	drawn, err := f.drawnAt(ctx, tick)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.lookUp(drawn)
}

func (f *film) lookUp(drawn wire.Tick) (*picture, error) {
	if data := f.near[drawn]; data != nil {
		return &picture{data, drawn, true}, nil
	}
	still, ok := f.stillNear(drawn)
	if !ok {
		return nil, nil
	}
	data, err := os.ReadFile(filepath.Join(f.dir, stillName(still)))
	return &picture{data, still, still == drawn}, err
}

func (f *film) stillNear(tick wire.Tick) (wire.Tick, bool) {
	i, _ := slices.BinarySearch(f.stored, tick)
	if i == len(f.stored) || i > 0 && tick-f.stored[i-1] < f.stored[i]-tick {
		i--
	}
	if i < 0 {
		return 0, false
	}
	return f.stored[i], true
}

// stillIn returns the still nearest the middle of a span, if it lies in the span.
func (f *film) stillIn(from, to wire.Tick) (wire.Tick, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	still, ok := f.stillNear((from + to) / 2)
	slack := f.run.tape.Ticks/mostStills + 1
	return still, ok && from-slack <= still && still <= to+slack
}
