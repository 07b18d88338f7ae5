package main

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"sync"

	"game/path"
)

func init() {
	scenes["distant"] = func() scene { return &distant{Stock: map[int]int{1: 5, 2: 7, 3: 9}} }
	scenes["two-causes"] = func() scene { return &twoCauses{HP: map[string]int{"a": 1, "b": 1, "c": 4}} }
	scenes["listeners"] = newListeners
	scenes["spawn"] = newSpawn
	scenes["crash"] = func() scene { return &crasher{Parts: map[int]bool{1: true, 2: true, 3: true}} }
	scenes["select"] = func() scene { return &selector{hits: make(chan int, 1), heals: make(chan int, 1), HP: 50} }
	scenes["soldiers"] = func() scene { return new(soldiers) }
	scenes["sort-func"] = func() scene { return &soldiers{generic: true} }
	scenes["trees"] = func() scene { return new(forest) }
}

// distant has the guilty range in another package, 100 ticks early, among ten harmless ones.
type distant struct {
	Stock       map[int]int
	Sum, Target int
	plan        func() int
}

func (d *distant) update(tick int) {
	d.Sum = 0
	for _, n := range d.Stock {
		d.Sum += n
	}
	for id := range d.Stock {
		d.Sum += id
	}
	for _, n := range d.Stock {
		d.Sum = max(d.Sum, n)
	}
	for id := range d.Stock {
		d.Stock[id]++
	}
	for id, n := range d.Stock {
		d.Sum ^= id + n
	}
	if tick == 20 {
		d.plan = path.Plan(d.Stock, mended)
	}
	for range d.Stock {
		d.Sum++
	}
	for id := range d.Stock {
		d.Sum |= id
	}
	for n := range maps.Values(d.Stock) {
		d.Sum -= n
	}
	for _, id := range slices.Sorted(maps.Keys(d.Stock)) {
		d.Sum += d.Sum%7 + id
	}
	for id := range maps.Clone(d.Stock) {
		d.Sum += id
	}
	if tick == 120 {
		d.Target = d.plan()
	}
	if tick < 0 {
		for range d.Stock { // unreached distant
			d.Sum++
		}
	}
}

type twoCauses struct {
	HP      map[string]int
	Weakest string
	Log     uint32
}

func (t *twoCauses) update(tick int) {
	t.Weakest = "c"
	for name, hp := range t.HP { // blame two-causes map-order
		if hp < t.HP[t.Weakest] || mended && hp == t.HP[t.Weakest] && name < t.Weakest {
			t.Weakest = name
		}
	}
	if tick == 90 && !mended {
		for _, hp := range t.HP { // blame two-causes map-order
			t.Log = mix(t.Log, hp)
		}
	}
}

// listeners are told of a death in the order of a map, and each rolls the dice.
type listeners struct {
	ByKind map[string][]*listener
	Dice   dice
}

type listener struct{ Morale int }

func newListeners() scene {
	return &listeners{ByKind: map[string][]*listener{"guard": {{}, {}}, "scout": {{}}, "healer": {{}}}}
}

func (l *listeners) update(tick int) {
	if tick%70 != 0 {
		return
	}
	kinds := slices.Collect(maps.Keys(l.ByKind)) // blame listeners map-order
	if mended {
		slices.Sort(kinds)
	}
	for _, kind := range kinds {
		for _, one := range l.ByKind[kind] {
			one.Morale -= l.Dice.roll(100)
		}
	}
}

// spawn makes its entities at load. Update only moves each along.
type spawn struct{ Entities []*walker }

type walker struct{ X, Speed int }

func newSpawn() scene {
	s, level := new(spawn), map[int]int{10: 1, 50: 2, 90: 3}
	for x, speed := range level { // blame spawn map-order
		s.Entities = append(s.Entities, &walker{x, speed})
	}
	if mended {
		slices.SortFunc(s.Entities, func(a, b *walker) int { return a.X - b.X })
	}
	return s
}

func (s *spawn) update(int) {
	for _, e := range s.Entities {
		e.X += e.Speed
	}
}

// crasher dies in some orders of a range, and shows no difference in the others.
type crasher struct {
	Parts map[int]bool
	Done  bool
}

func (c *crasher) update(tick int) {
	if tick != 30 {
		return
	}
	var order []int
	for id := range c.Parts { // blame crash map-order
		order = append(order, id)
	}
	if c.Done = true; !mended && order[0] == 1 {
		panic("part 1 has no owner yet")
	}
}

type selector struct {
	hits, heals chan int
	HP          int
}

func (s *selector) update(tick int) {
	if tick%40 != 0 {
		return
	}
	s.hits <- 3
	s.heals <- 2
	for range 2 {
		select { // blame select select-order
		case n := <-s.hits:
			s.HP -= n
		case n := <-s.heals:
			if mended {
				s.HP += n
			} else {
				s.HP *= n
			}
		}
	}
}

type soldiers struct {
	generic bool
	Marched []int
}

func (s *soldiers) update(tick int) {
	if tick%50 != 0 {
		return
	}
	type soldier struct{ id, level int }
	var all []soldier
	for id := range 50 {
		all = append(all, soldier{id, (id + tick) % 4})
	}
	order := func(a, b soldier) int {
		if mended {
			return cmp.Or(a.level-b.level, a.id-b.id)
		}
		return a.level - b.level
	}
	if s.generic {
		slices.SortFunc(all, order) // blame sort-func sort-ties
	} else {
		sort.Slice(all, func(i, j int) bool { return order(all[i], all[j]) < 0 }) // blame soldiers sort-ties
	}
	s.Marched = append(s.Marched, all[0].id)
}

type forest struct {
	Trees []*tree
	Seeds int
}

type tree struct{ Age, Seeding int }

var treePool = sync.Pool{New: func() any { return new(tree) }}

func (f *forest) update(tick int) {
	if tick%10 == 0 {
		t := treePool.Get().(*tree) // blame trees pool-reuse
		if t.Age = 0; mended {
			t.Seeding = 0
		}
		f.Trees = append(f.Trees, t)
	}
	for _, t := range f.Trees {
		t.Age++
		t.Seeding++
		f.Seeds += t.Seeding
	}
	if len(f.Trees) > 3 {
		treePool.Put(f.Trees[0])
		f.Trees = f.Trees[1:]
	}
}
