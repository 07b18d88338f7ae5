package main

import (
	"sync"
)

func init() {
	scenes["workers"] = func() scene { return new(workers) }
	scenes["pool-of-workers"] = newJobs
	scenes["unawaited"] = func() scene { return &planner{done: make(chan int, 1)} }
	scenes["unguarded"] = func() scene { return new(scout) }
	scenes["loaders"] = newLoaders
}

type workers struct {
	Order []int
	Slots [4]int
}

func (w *workers) update(tick int) {
	if tick%30 != 0 {
		return
	}
	var all sync.WaitGroup
	var mu sync.Mutex
	for i := range w.Slots {
		all.Add(1)
		go func() {
			defer all.Done()
			if w.Slots[i] += i * tick; !mended {
				mu.Lock()
				w.Order = append(w.Order, i) // blame workers goroutine-order
				mu.Unlock()
			}
		}()
	}
	all.Wait()
}

// jobs has workers that outlive a tick, any one of which could do all the work.
type jobs struct {
	todo, done chan int
	Sum        uint32
}

func newJobs() scene {
	j := &jobs{todo: make(chan int, 8), done: make(chan int, 8)}
	for range 3 {
		go func() {
			for job := range j.todo {
				j.done <- job * job
			}
		}()
	}
	return j
}

func (j *jobs) update(tick int) {
	if tick%20 != 0 {
		return
	}
	for job := range 6 {
		j.todo <- job
	}
	for range 6 {
		if result := <-j.done; mended {
			j.Sum += uint32(result)
		} else {
			j.Sum = mix(j.Sum, result) // blame pool-of-workers goroutine-order
		}
	}
}

// planner takes a result whenever it happens to be ready.
type planner struct {
	done    chan int
	Arrived int
	plans   int
}

func (p *planner) plan() {
	p.plans++
	p.done <- 1
}

func (p *planner) update(tick int) {
	switch {
	case tick == 40:
		go p.plan()
	case mended && tick == 45:
		p.Arrived = tick * <-p.done
	case !mended && len(p.done) > 0:
		p.Arrived = tick * <-p.done // blame unawaited goroutine-order
	}
}

// scout uses a field that a goroutine fills some time.
type scout struct {
	back     sync.WaitGroup
	Found, X int
}

func (s *scout) update(tick int) {
	if mended {
		s.back.Wait()
	}
	if s.X += s.Found; tick == 40 {
		s.back.Go(func() {
			s.Found = 3 // blame unguarded goroutine-order
		})
	}
}

type loaders struct {
	Loaded []int
	Sum    uint32
}

func newLoaders() scene {
	l := new(loaders)
	if mended {
		l.Loaded = make([]int, 3)
	}
	var all sync.WaitGroup
	var mu sync.Mutex
	for i := range 3 {
		all.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			if !mended {
				l.Loaded = append(l.Loaded, i) // blame loaders goroutine-order
			} else {
				l.Loaded[i] = i
			}
		})
	}
	all.Wait()
	return l
}

func (l *loaders) update(tick int) { l.Sum = mix(l.Sum, l.Loaded[tick%3]) }
