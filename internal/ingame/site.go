package ingame

import (
	goruntime "runtime"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/ingame/patch/runtime"
	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// place is a line of source, by its portable name.
type place struct {
	file string
	line int
}

// site is a line of the game that uses something nondeterministic.
type site struct {
	place
	id    wire.SiteID
	key   uint64
	draws drawCounts // of the task that runs the callbacks
	reads clockReads // in a replay, those left in this segment
}

func (s *site) placeOrNone() place {
	if s == nil {
		return place{}
	}
	return s.place
}

// role is what a frame means to a tap that is looking for its caller.
type role uint8

const (
	roleOurs     role = iota // the recorder and its patches
	roleStd                  // acts for its caller
	roleEngine               // is never recorded
	roleGame                 //
	roleCallback             // where the engine enters the game; nothing above counts
)

type frame struct {
	role  role
	place place
	site  *site // nil until it is first needed
}

// call is what lies at one return address: a function and those inlined in it,
// innermost first and without our own.
type call struct {
	pc     uintptr
	frames []frame
	// role is that of the first frame that is not the standard library's, if any.
	role role
}

var sites struct {
	byPlace map[place]*site
	byID    map[wire.SiteID]*site
	last    wire.SiteID
	calls   map[uintptr]*call
	recent  [1024]atomic.Pointer[call] // which knownEngineCall reads out of turn
}

func startSites() {
	sites.byPlace, sites.byID, sites.calls = map[place]*site{}, map[wire.SiteID]*site{0: mainSite}, map[uintptr]*call{}
	hook.IsDirect = isDirect
	if !Replaying() {
		return
	}
	for _, taped := range config.Replay.Sites {
		s := &site{place: place{taped.File, taped.Line}, id: taped.ID, key: taped.Key}
		sites.byPlace[s.place], sites.byID[s.id], sites.last = s, s, max(sites.last, s.id)
	}
}

// mainSite is where the main task was born.
var mainSite = new(site)

func siteAt(at place) *site {
	s := sites.byPlace[at]
	if s == nil {
		sites.last++
		s = &site{place: at, id: sites.last, key: walk.HashString(uint64(at.line), at.file)}
		sites.byPlace[at], sites.byID[s.id] = s, s
		emit(wire.KindSite, wire.Marshal(wire.Site{ID: s.id, Key: s.key, File: at.file, Line: at.line}))
	}
	return s
}

func recentSlot(pc uintptr) *atomic.Pointer[call] {
	return &sites.recent[(pc^pc>>10)%uintptr(len(sites.recent))]
}

// knownEngineCall reports whether a tap's caller is known to be the engine, which
// ranges over a map or uses a pool for each sprite. It spares the cost of enter and caller.
//
//go:noinline
func knownEngineCall() bool {
	const own = 2 // this function and the tap, at addresses that caller never sees
	var pcs [own + 3]uintptr
	for _, pc := range pcs[own:max(runtime.RepriseCallers(pcs[:]), own)] {
		c := recentSlot(pc).Load()
		if c == nil || c.pc != pc {
			return false
		}
		if c.role > roleStd {
			return c.role == roleEngine
		}
	}
	return false
}

func framesAt(pc uintptr) []frame {
	slot := recentSlot(pc)
	if c := slot.Load(); c != nil && c.pc == pc {
		return c.frames
	}
	c := sites.calls[pc]
	if c == nil {
		c = &call{pc: pc}
		// Inlined callers are listed only if another address follows.
		for frames, more := goruntime.CallersFrames([]uintptr{pc, 0}), true; more; {
			var f goruntime.Frame
			if f, more = frames.Next(); f.File != "" {
				if classed := classify(f.File, f.Line); classed.role != roleOurs {
					if c.frames = append(c.frames, classed); c.role <= roleStd {
						c.role = classed.role
					}
				}
			}
		}
		sites.calls[pc] = c
	}
	slot.Store(c)
	return c.frames
}

func classify(path string, line int) frame {
	name, owner := config.Roots.Resolve(path)
	f := frame{place: place{name, line}}
	switch {
	case name == "std/debug/reprise/ingame/loop.go":
		f.role = roleCallback
	case wire.IsInjected(name):
		f.role = roleOurs
	case owner == wire.OwnerStd:
		f.role = roleStd
	case owner == wire.OwnerEngine:
		f.role = roleEngine
	default:
		f.role = roleGame
	}
	return f
}

// reach says how far from a tap the game may be and still count as its caller.
type reach uint8

const (
	directly reach = iota
	throughStd
	beneathEngine
)

// caller returns the line of the game that the running task is serving, or nil
// if it is not within reach.
func (t *task) caller(within reach) *site {
	var near [10]uintptr
	n := runtime.RepriseCallers(near[:])
	s, sure := t.callerIn(near[:n], within)
	if !sure && n == len(near) {
		var far [128]uintptr
		s, _ = t.callerIn(far[:runtime.RepriseCallers(far[:])], within)
	}
	return s
}

func (t *task) callerIn(pcs []uintptr, within reach) (s *site, sure bool) {
	s = t.birth
	for _, pc := range pcs {
		frames := framesAt(pc)
		for i := range frames {
			switch f := &frames[i]; {
			case f.role == roleGame:
				if f.site == nil {
					f.site = siteAt(f.place)
				}
				return f.site, true
			case f.role == roleCallback:
				return s, true
			case within == directly, within == throughStd && f.role == roleEngine:
				return nil, true
			case f.role == roleEngine:
				s = nil
			}
		}
	}
	return s, false
}

func isDirect() bool {
	if knownEngineCall() {
		return false
	}
	t := enter()
	defer t.leave()
	return t.caller(directly) != nil
}

// gameCalledEngine reports whether the stack holds a call from the game into
// the engine, which may hold locks that other tasks would wait for.
func gameCalledEngine() bool {
	var pcs [128]uintptr
	inEngine := false
	for _, pc := range pcs[:runtime.RepriseCallers(pcs[:])] {
		for _, f := range framesAt(pc) {
			switch {
			case f.role == roleCallback:
				return false
			case f.role == roleGame && inEngine:
				return true
			}
			inEngine = inEngine || f.role == roleEngine
		}
	}
	return false
}

// innermost returns the first frame of a stack that is not the standard library's.
func innermost(pcs []uintptr) frame {
	for _, pc := range pcs {
		if pc == 0 {
			break
		}
		for _, f := range framesAt(pc) {
			if f.role != roleStd {
				return f
			}
		}
	}
	return frame{}
}

// runningAt returns the line of the game at which another task is.
func runningAt(t *task) place {
	buf := make([]byte, 1<<20)
	_, stack, _ := strings.Cut(string(buf[:goruntime.Stack(buf, true)]), "goroutine "+strconv.FormatUint(runtime.RepriseGoroutine(&t.RepriseTask), 10)+" [")
	stack, _, _ = strings.Cut(stack, "\n\n")
	for line := range strings.Lines(stack) {
		if path, number, ok := wire.ParseFrameLine(line); ok {
			if f := classify(path, number); f.role == roleGame {
				return f.place
			}
		}
	}
	return t.birth.place
}
