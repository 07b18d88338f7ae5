// Package sim is the lockstep simulation of Skirmish: whole numbers only, its
// own random numbers, and no input but commands. Peers that step it with the same
// commands stay equal.
package sim

import "slices"

// The field, in sixteenths of a pixel.
const (
	Pixel         = 16
	Width, Height = 480 * Pixel, 320 * Pixel
	// HillRadius is how near the middle a unit must be to hold it.
	HillRadius = 48 * Pixel
	// Goal is the score that wins a round.
	Goal = 1500

	armySize       = 14
	reinforceEvery = 75 // frames
	healEvery      = 50
	sight          = 70 * Pixel
	elbowRoom      = 9 * Pixel
)

// Side is one of the two armies.
type Side uint8

// The sides.
const (
	Blue Side = iota
	Red
	// Spectator is who has no army.
	Spectator
)

func (s Side) String() string { return [...]string{"Blue", "Red", "Spectator"}[s] }

// Kind is a kind of unit.
type Kind uint8

// The kinds of unit.
const (
	Knight Kind = iota
	Archer
)

func (k Kind) String() string { return [...]string{"Knight", "Archer"}[k] }

// Stats are what all units of a Kind share.
type Stats struct{ HP, Speed, Range, Damage, Rest int32 }

// Stats returns the kind's stats.
func (k Kind) Stats() Stats {
	if k == Archer {
		return Stats{HP: 40, Speed: 10, Range: 56 * Pixel, Damage: 6, Rest: 45}
	}
	return Stats{HP: 100, Speed: 14, Range: 12 * Pixel, Damage: 11, Rest: 30}
}

// Point is a place on the field.
type Point struct{ X, Y int32 }

// Hill is the place that scores.
var Hill = Point{Width / 2, Height / 2}

// distance is within a few percent of the true one, with no square root.
func distance(a, b Point) int32 {
	dx, dy := max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y)
	return max(dx, dy) + min(dx, dy)*3/8
}

// step returns p moved toward goal, or away if length is negative.
func (p Point) step(goal Point, length int32) Point {
	d := max(distance(p, goal), 1)
	return Point{p.X + (goal.X-p.X)*length/d, p.Y + (goal.Y-p.Y)*length/d}
}

// UnitID names a unit; 0 is none.
type UnitID int32

// Unit is one soldier.
type Unit struct {
	ID     UnitID
	Side   Side
	Kind   Kind
	Pos    Point
	HP     int32
	Rest   int32 // frames until it can strike
	Target UnitID
}

// Command sends an army to a place.
type Command struct {
	Side Side
	To   Point
}

// World is all that peers must agree on.
type World struct {
	Frame  int64
	Units  []Unit
	Rally  [2]Point
	Score  [2]int32
	Wins   [2]int32
	LastID UnitID
	Random uint64
	// morale is the healing that each army has earned by holding the hill.
	morale [2]int32
}

// New returns the world at the start of a match.
func New(seed uint64) *World {
	w := &World{Random: seed}
	w.newRound()
	return w
}

func camp(side Side) Point { return Point{Width/12 + int32(side)*Width*10/12, Height / 2} }

func (w *World) newRound() {
	w.Units, w.Score, w.Rally = nil, [2]int32{}, [2]Point{camp(Blue), camp(Red)}
	for range armySize {
		w.recruit(Blue, Kind(w.below(2)))
		w.recruit(Red, Kind(w.below(2)))
	}
}

func (w *World) below(n int32) int32 {
	w.Random = w.Random*6364136223846793005 + 1442695040888963407
	return int32(w.Random>>33) % n
}

func (w *World) recruit(side Side, kind Kind) {
	w.LastID++
	at := camp(side)
	at.X, at.Y = at.X+w.below(40*Pixel)-20*Pixel, at.Y+w.below(160*Pixel)-80*Pixel
	w.Units = append(w.Units, Unit{ID: w.LastID, Side: side, Kind: kind, Pos: at, HP: kind.Stats().HP})
}

// Count returns how many units of a side are within reach of a place.
func (w *World) Count(side Side, near Point, reach int32) (n int) {
	for i := range w.Units {
		if u := &w.Units[i]; u.Side == side && distance(u.Pos, near) <= reach {
			n++
		}
	}
	return n
}

// Step simulates one frame.
func (w *World) Step(commands []Command) {
	w.Frame++
	for _, c := range commands {
		w.Rally[c.Side] = c.To
	}
	for i := range w.Units {
		w.act(&w.Units[i])
	}
	w.Units = slices.DeleteFunc(w.Units, func(u Unit) bool { return u.HP <= 0 })
	for side := range Side(2) {
		if w.Frame%reinforceEvery == 0 && w.army(side) < armySize {
			w.recruit(side, plantedKind(Kind(w.below(2))))
		}
		if w.Frame%healEvery == 0 {
			w.heal(side)
		}
		if w.Count(side, Hill, HillRadius) > w.Count(1-side, Hill, HillRadius) {
			w.Score[side]++
			w.morale[side]++
		}
		if w.Score[side] >= Goal {
			w.Wins[side]++
			w.newRound()
		}
	}
}

// heal does more for a small army.
func (w *World) heal(side Side) {
	if i := w.firstWounded(side); i >= 0 {
		w.Units[i].HP = min(w.Units[i].HP+int32(armySize-w.army(side))+w.morale[side]/100, w.Units[i].Kind.Stats().HP)
	}
}

// UnitAt returns the index of a unit at a place, or -1.
func (w *World) UnitAt(p Point) int {
	return slices.IndexFunc(w.Units, func(u Unit) bool { return distance(u.Pos, p) < elbowRoom })
}

func (w *World) act(u *Unit) {
	stats, enemy := u.Kind.Stats(), w.nearestEnemy(u)
	u.Rest, u.Target = max(u.Rest-1, 0), 0
	switch {
	case enemy == nil:
		if distance(u.Pos, w.Rally[u.Side]) > elbowRoom {
			u.Pos = u.Pos.step(w.Rally[u.Side], stats.Speed)
		}
	case distance(u.Pos, enemy.Pos) > stats.Range:
		u.Pos = u.Pos.step(enemy.Pos, stats.Speed)
	case Planted == Viewpoint && !w.Visible(enemy):
	default:
		if u.Target = enemy.ID; u.Rest == 0 {
			enemy.HP -= stats.Damage + w.below(4)
			u.Rest = stats.Rest
		}
	}
	for i := range w.Units {
		if other := &w.Units[i]; other != u && distance(u.Pos, other.Pos) < elbowRoom {
			u.Pos = u.Pos.step(other.Pos, -stats.Speed*2/3)
		}
	}
}

// nearestEnemy takes the older of two that are as near.
func (w *World) nearestEnemy(u *Unit) (nearest *Unit) {
	best := int32(sight)
	for i := range w.Units {
		if other := &w.Units[i]; other.Side != u.Side && other.HP > 0 {
			if d := distance(u.Pos, other.Pos); d < best {
				nearest, best = other, d
			}
		}
	}
	return nearest
}
