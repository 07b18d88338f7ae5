package sim

import (
	"fmt"
	"maps"
	"slices"
	"sort"

	"game/log"
)

func (u *Unit) heal()      { u.HP = min(u.HP+1, 100) }
func (u *Unit) shout()     { u.world.Log = append(u.world.Log, u.Name) }
func (w *World) roll() int { return w.rng.Intn(6) }

func (w *World) promote(id int) { w.Units[id].Level = w.Units[id].HP / 10 }

func (w *World) firstHurt() *Unit {
	for _, u := range w.Units { // want map-order
		if u.HP < 50 {
			return u
		}
	}
	return nil
}

func (w *World) visit(f func(*Unit)) {
	for _, u := range w.Units { // want map-order
		f(u)
	}
}

func (w *World) orderedMaps() {
	for _, u := range w.Units { // want map-order
		u.HP -= w.roll()
	}
	for _, u := range w.Units { // want map-order
		u.shout()
	}
	for id := range w.Units { // want map-order
		w.Next++
		w.Units[id].Rank = w.Next
	}
	for _, u := range w.Units { // want map-order
		if w.Gold >= 5 {
			w.Gold -= 5
			u.Level++
		}
	}
	for _, u := range w.Units { // want map-order
		w.Mass += u.X
	}
	var weakest *Unit
	for _, u := range w.Units { // want map-order
		if weakest == nil || u.HP < weakest.HP {
			weakest = u
		}
	}
	weakest.HP--
	for _, u := range w.Units { // want map-order
		u.HP++
		break
	}
	var ids []int
	for id := range w.Units { // want map-order
		ids = append(ids, id)
	}
	w.Units[ids[0]].HP--
	w.Queue = slices.Collect(maps.Values(w.Units)) // want map-order
	w.Queue[0].HP++
	w.firstHurt().HP++
	w.visit(func(u *Unit) { w.Seed = w.Seed*31 + u.ID })
	for id, u := range w.Units { // want map-order
		w.Units[id+100] = u
	}
}

func keysOf[K comparable, V any](m map[K]V) (keys []K) {
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}

func (w *World) byName(name string) *Unit {
	for _, u := range w.Units {
		if u.Name == name {
			return u
		}
	}
	return nil
}

func (w *World) anyDead() bool {
	for _, u := range w.Units {
		if u.HP <= 0 {
			return true
		}
	}
	return false
}

func (w *World) harmlessMaps() {
	sum, best, most := 0, 0, 0
	for _, u := range w.Units {
		sum += u.HP
		w.Total = w.Total + u.Level
		w.Counts[u.Level]++
		best = max(best, u.HP)
		if u.Level > most {
			most = u.Level
		}
		if u.HP < 0 {
			w.Alarm = true
		}
	}
	w.Gold += sum + best + most
	for id, u := range w.Units {
		u.heal()
		w.promote(id)
		step := u.Level * 2
		u.HP += step
		if u.HP <= 0 {
			delete(w.Units, id)
		}
		log.Remember(u.Name)
	}
	var weakest *Unit
	for _, u := range w.Units {
		if weakest == nil || u.HP < weakest.HP || u.HP == weakest.HP && u.ID < weakest.ID {
			weakest = u
		}
	}
	weakest.HP--

	ids := make([]int, 0, len(w.Units))
	for id := range w.Units {
		ids = append(ids, id)
	}
	sort.Ints(ids)
	others := keysOf(w.Units)
	slices.Sort(others)
	for _, id := range slices.Concat(ids, others, slices.Sorted(maps.Keys(w.Units))) {
		w.Units[id].HP -= w.roll()
	}

	w.cache = map[string]int{}
	for id, u := range w.Units {
		w.cache[u.Name] = id
	}
	var names []string
	for _, u := range w.Units {
		names = append(names, u.Name)
	}
	fmt.Println(names)
	if w.anyDead() && w.Alarm {
		w.byName("orc").HP += w.cache["orc"] + len(names)
	}
}
