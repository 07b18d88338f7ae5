// Package sim knows nothing of the engine, and has no Update.
package sim

import (
	"math"
	"math/rand"
	"os"
	"sort"
	"sync"
	"sync/atomic"
)

type Unit struct {
	ID, HP, Level, Rank int
	Name                string
	X, Speed            float64
	Target              *Unit
	world               *World
}

type World struct {
	Units  map[int]*Unit
	List   []*Unit
	Queue  []*Unit
	Log    []string
	Total  int
	Gold   int
	Next   int
	Mass   float64
	Leader *Unit
	Seed   int
	Alarm  bool
	Counts map[int]int
	cache  map[string]int
	rng    *rand.Rand
	a, b   chan int
	mu     sync.Mutex
	hits   atomic.Int64
	pool   sync.Pool
	tidy   sync.Pool
}

func (w *World) Each(visit func(*Unit)) {
	for _, u := range w.List {
		visit(u)
	}
}

func (w *World) Step() {
	w.orderedMaps()
	w.harmlessMaps()
	w.goroutines()
	w.others()
}

func (w *World) others() {
	select { // want select-order
	case n := <-w.a:
		w.Gold = w.Gold*2 + n
	case n := <-w.b:
		w.Gold -= n
	}
	select {
	case n := <-w.a:
		w.Gold += n
	default:
	}

	sort.Slice(w.List, func(i, j int) bool { return w.List[i].Level < w.List[j].Level }) // want sort-ties
	sort.Slice(w.List, func(i, j int) bool { return w.List[i].ID < w.List[j].ID })
	sort.SliceStable(w.List, func(i, j int) bool { return w.List[i].Level < w.List[j].Level })
	w.List[0].HP++

	u := w.List[0]
	u.X += u.Speed * w.Mass // want float-arch
	u.X += float64(u.Speed*w.Mass) + u.Speed*0.5
	u.X += math.Exp(u.Speed) // want float-arch
	u.X += math.Sqrt(u.Speed)
	w.Seed = w.Seed*1103515245 + 12345 // want int-width

	if os.Getenv("EASY") != "" { // want config
		w.Gold++
	}
	if os.Getenv("VERBOSE") != "" {
		println(w.Gold)
	}

	stale := w.pool.Get().(*Unit) // want pool-reuse
	stale.HP = 3
	fresh := w.tidy.Get().(*Unit)
	*fresh = Unit{HP: 3}
	w.List = append(w.List, stale, fresh)
}

func (w *World) goroutines() {
	var wg sync.WaitGroup
	for _, u := range w.List {
		wg.Add(1)
		go func() { // want goroutine-order
			defer wg.Done()
			w.mu.Lock()
			w.Log = append(w.Log, u.Name)
			w.mu.Unlock()
		}()
	}
	slots := make([]int, len(w.List))
	for i, u := range w.List {
		wg.Add(2)
		go func(i int) {
			defer wg.Done()
			slots[i] = u.HP * 2
			u.Rank = i
			w.hits.Add(1)
		}(i)
		go w.think(i, slots, &wg)
		wg.Go(func() { u.heal() })
	}
	wg.Wait()
	for _, n := range slots {
		w.Gold = w.Gold*3 + n
	}

	first, sums := make(chan int), make(chan int)
	for _, u := range w.List {
		go func() { first <- u.HP }() // want goroutine-order
		go func() { sums <- u.HP }()
	}
	w.Gold = w.Gold*2 + <-first
	for range w.List {
		w.Total += <-sums
	}
	w.forget()
}

func (w *World) think(i int, slots []int, wg *sync.WaitGroup) {
	defer wg.Done()
	slots[i] = w.List[i].Level
}

func (w *World) forget() {
	go func() { w.Gold++ }() // want goroutine-order
}
