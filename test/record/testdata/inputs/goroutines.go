package main

import (
	"bytes"
	"compress/flate"
	"context"
	"io"
	"iter"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// dawdle lets plain runs differ even on one core.
func dawdle() { time.Sleep(rand.N(200 * time.Microsecond)) }

// journal is written by any goroutine, and noted each tick.
type journal struct {
	sync.Mutex
	entries []any
}

func (j *journal) add(entry any) {
	j.Lock()
	defer j.Unlock()
	j.entries = append(j.entries, entry)
}

func (j *journal) flush(g *game) {
	j.Lock()
	defer j.Unlock()
	g.note(j.entries)
	j.entries = nil
}

// background makes a game that runs until start's goroutines have called done.
func background(name string, start func(j *journal, done func())) {
	games[name] = func(g *game) {
		var j journal
		var finished atomic.Bool
		start(&j, func() { finished.Store(true) })
		g.update = func(tick int) {
			if g.Last = tick + 1; finished.Load() {
				g.Last = tick
			}
			j.flush(g)
			dawdle()
		}
	}
}

func workers(n int, work func(id int)) {
	var wg sync.WaitGroup
	for id := range n {
		wg.Add(1)
		go func() {
			defer wg.Done()
			work(id)
		}()
	}
	wg.Wait()
}

func init() {
	each("channels", func(g *game) {
		jobs, results := make(chan int), make(chan [2]int, 2)
		go func() {
			workers(3, func(id int) {
				for job := range jobs {
					dawdle()
					results <- [2]int{id, job}
				}
			})
			close(results)
		}()
		go func() {
			for job := range 6 {
				jobs <- job
			}
			close(jobs)
		}()
		for r := range results {
			g.note(r)
		}
	})
	each("mutex", func(g *game) {
		var mu sync.Mutex
		var rw sync.RWMutex
		workers(4, func(id int) {
			for range 3 {
				rw.RLock()
				mu.Lock()
				runtime.Gosched()
				g.note(id)
				mu.Unlock()
				dawdle()
				rw.RUnlock()
			}
			rw.Lock()
			g.note(-id)
			rw.Unlock()
		})
	})
	each("cond-once", func(g *game) {
		var once sync.Once
		cond, arrived := sync.NewCond(new(sync.Mutex)), 0
		workers(4, func(id int) {
			dawdle()
			once.Do(func() {
				dawdle()
				g.note("first", id)
			})
			cond.L.Lock()
			defer cond.L.Unlock()
			if arrived++; arrived == 4 {
				cond.Broadcast()
			}
			for arrived < 4 {
				cond.Wait()
			}
			g.note(id)
		})
	})
	games["pool"] = func(g *game) {
		var made atomic.Int64
		var j journal
		pool := sync.Pool{New: func() any { return &unit{int(made.Add(1))} }}
		g.update = func(tick int) {
			workers(3, func(id int) {
				dawdle()
				u := pool.Get().(*unit)
				j.add([2]int{id, u.ID})
				dawdle()
				pool.Put(u)
			})
			if j.flush(g); tick%10 == 0 {
				runtime.GC()
			}
		}
	}
	each("pull", func(g *game) {
		workers(1, func(int) { // not on the main thread, to which it would be tied
			next, stop := iter.Pull(func(yield func(int) bool) {
				for dawdle(); yield(rand.Int()); dawdle() {
				}
			})
			defer stop()
			workers(1, func(int) { g.note(next()) })
			g.note(next())
		})
	})
	background("timers", func(j *journal, done func()) {
		time.AfterFunc(3*time.Millisecond, func() { j.add(time.Now()) })
		stopped := time.AfterFunc(time.Hour, func() { j.add("never") })
		go func() {
			defer done()
			ticker, timer := time.NewTicker(time.Millisecond), time.NewTimer(2*time.Millisecond)
			defer ticker.Stop()
			for end := time.After(30 * time.Millisecond); ; {
				select {
				case at := <-ticker.C:
					j.add(at)
				case <-timer.C:
					j.add(timer.Reset(rand.N(3 * time.Millisecond)))
				case <-end:
					j.add(stopped.Stop())
					return
				}
			}
		}()
	})
	background("context", func(j *journal, done func()) {
		go func() {
			defer done()
			parent, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
			defer cancel()
			context.AfterFunc(parent, func() { j.add("after") })
			workers(6, func(id int) {
				ctx, cancel := context.WithTimeout(parent, rand.N(20*time.Millisecond))
				defer cancel()
				<-ctx.Done()
				j.add([2]any{id, ctx.Err()})
			})
		}()
	})
	games["spin"] = func(g *game) {
		var stop atomic.Bool
		var rounds atomic.Int64
		go func() {
			for !stop.Load() {
				rounds.Add(1)
			}
		}()
		g.Last = 6
		g.update = func(tick int) {
			var ready atomic.Bool
			go ready.Store(true)
			spins := 0
			for !ready.Load() {
				spins++
			}
			g.note(spins, rounds.Load())
			stop.Store(tick == g.Last)
		}
	}
	background("loader", func(j *journal, done func()) {
		go func() {
			defer done()
			var packed bytes.Buffer
			w := must(flate.NewWriter(&packed, flate.BestSpeed))
			for i := range 20 {
				noise := make([]byte, 20_000)
				for k := range noise {
					noise[k] = byte(k * k >> i)
				}
				must(w.Write(noise))
				j.add(i)
			}
			must(0, w.Close())
			j.add(must(io.Copy(io.Discard, flate.NewReader(bytes.NewReader(packed.Bytes())))))
		}()
	})
	games["long-sleep"] = func(g *game) {
		g.Last = 1
		g.update = func(int) {
			began := time.Now()
			time.Sleep(must(time.ParseDuration(argument(2))))
			g.note(time.Since(began))
		}
	}
}
