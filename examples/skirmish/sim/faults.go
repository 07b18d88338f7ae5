package sim

import (
	"math/rand/v2"
	"time"
)

// Fault is a mistake that can be planted. Each is one that a shipped game has made.
type Fault string

// The faults.
const (
	// Viewpoint lets units strike only what the local player can see.
	Viewpoint Fault = "viewpoint"
	// BotCache has the bot, which only the host runs, fill a cache that Step reads.
	BotCache Fault = "bot-cache"
	// Hover moves the unit under the cursor to the end of Units, to be drawn on top.
	Hover Fault = "hover"
	// Unsaved leaves the armies' morale out of the game that a joiner is sent.
	Unsaved Fault = "unsaved"
	// MapOrder has the wounded healed in the order of a map.
	MapOrder Fault = "map-order"
	// GlobalRand and WallClock arm a recruit by those.
	GlobalRand Fault = "global-rand"
	WallClock  Fault = "wall-clock"
)

// Faults lists them all.
var Faults = []Fault{Viewpoint, BotCache, Hover, Unsaved, MapOrder, GlobalRand, WallClock}

// Planted is the one that is planted, or "".
var Planted Fault

// Viewer is whose fog of war is drawn.
var Viewer Side

// Visible reports whether the Viewer's army can see a unit.
func (w *World) Visible(u *Unit) bool {
	return Viewer == Spectator || u.Side == Viewer || w.Count(Viewer, u.Pos, sight/3) > 0
}

// armies caches the size of each army for the length of a thought.
var armies [2]struct {
	until int64
	size  int
}

func (w *World) army(side Side) int {
	if Planted != BotCache {
		return w.Count(side, Hill, 2*Width)
	}
	if cached := &armies[side]; w.Frame >= cached.until {
		cached.until, cached.size = w.Frame+thinkEvery, w.Count(side, Hill, 2*Width)
	}
	return armies[side].size
}

// Touch is told of the unit under the cursor.
func (w *World) Touch(i int) {
	if last := len(w.Units) - 1; Planted == Hover {
		w.Units[i], w.Units[last] = w.Units[last], w.Units[i]
	}
}

// plantedKind returns the kind of a reinforcement.
func plantedKind(sound Kind) Kind {
	switch Planted {
	case GlobalRand:
		return Kind(rand.IntN(2))
	case WallClock:
		return Kind(time.Now().UnixMicro() % 2)
	}
	return sound
}

// firstWounded returns the index of the unit that a side heals, or -1.
func (w *World) firstWounded(side Side) int {
	wounded, first := map[int]bool{}, -1
	for i, u := range w.Units {
		if u.Side != side || u.HP >= u.Kind.Stats().HP {
			continue
		}
		if wounded[i] = true; first < 0 {
			first = i
		}
	}
	if Planted == MapOrder {
		for i := range wounded {
			return i
		}
	}
	return first
}
