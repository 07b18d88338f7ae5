// Generated is the frame for games that a test writes, out of the steps below.
package main

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

// script is one game: what it starts, and what it does in Update and in Draw.
type script struct{ start, update, draw func() }

var (
	digest   uint64
	numbers  = map[int]int{}
	pointers = map[*int]int{}
	mail     = [2]chan int{make(chan int), make(chan int, 2)}
	lock     sync.Mutex
	pool     = sync.Pool{New: func() any { return new(int) }}
	shared   sync.Map
)

func note(values ...any) {
	h := fnv.New64a()
	fmt.Fprint(h, digest, values)
	digest = h.Sum64()
}

func moment() time.Duration { return rand.N(300 * time.Microsecond) }

func roll()      { note(rand.Int()) }
func readClock() { note(time.Now().UnixNano()) }
func sleep()     { time.Sleep(moment()) }
func yield()     { runtime.Gosched() }
func collect()   { runtime.GC() }

func store() {
	n := rand.N(40)
	numbers[n], pointers[new(int)] = n, n
	shared.Store(n, n)
}

func visit(body func()) {
	for k := range numbers {
		if note(k); k%8 == 0 {
			delete(numbers, k)
			body()
		}
	}
	for p, n := range pointers {
		if note(n); n%3 == 0 {
			delete(pointers, p)
		}
	}
	shared.Range(func(k, _ any) bool {
		note(k)
		return false
	})
}

func trade() {
	select {
	case mail[0] <- rand.N(9):
	case mail[1] <- rand.N(9):
	case n := <-mail[0]:
		note(n)
	case n := <-mail[1]:
		note(-n)
	case at := <-time.After(moment()):
		note(at.UnixNano())
	}
}

func reuse() {
	p := pool.Get().(*int)
	*p++
	note(*p)
	pool.Put(p)
}

func work() {
	for range 100_000 {
		digest = digest*31 + 1
	}
}

func file() {
	old, err := os.ReadFile("save.txt")
	note(old, err, os.WriteFile("save.txt", fmt.Append(nil, digest), 0o644))
}

func pipe() {
	r, w, _ := os.Pipe()
	go func() {
		sleep()
		fmt.Fprint(w, digest)
		w.Close()
	}()
	note(io.ReadAll(r))
	r.Close()
}

func spawn(body func()) { go body() }
func later(body func()) { time.AfterFunc(moment(), body) }

func locked(body func()) {
	lock.Lock()
	defer lock.Unlock()
	body()
}

func together(body func()) {
	var wg sync.WaitGroup
	wg.Go(body)
	wg.Go(body)
	wg.Wait()
}

func deadline(body func()) {
	ctx, cancel := context.WithTimeout(context.Background(), moment())
	go func() {
		body()
		cancel()
	}()
	<-ctx.Done()
	note(ctx.Err())
}

// repeatedly stops in time, or what body starts could pile up without end.
func repeatedly(body func()) {
	go func() {
		ticks := time.Tick(time.Millisecond)
		for range 10 {
			<-ticks
			body()
		}
	}()
}

type game struct{ script }

func (g game) Update() error {
	g.update()
	return nil
}

func (g game) Draw(*ebiten.Image)       { g.draw() }
func (game) Layout(_, _ int) (int, int) { return 64, 48 }

func main() {
	n, _ := strconv.Atoi(os.Args[1])
	scripts[n].start()
	if err := ebiten.RunGame(game{scripts[n]}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(digest)
}
