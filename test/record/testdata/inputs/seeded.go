package main

import (
	cryptorand "crypto/rand"
	"hash/maphash"
	"maps"
	"math"
	"math/big"
	oldrand "math/rand"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"time"
	_ "unsafe" // for go:linkname

	"game/early"
)

type unit struct{ ID int }

type pair struct {
	Owner *unit
	Name  string
}

func rangeOver[K comparable](g *game, key func(i int) K) {
	m := map[K]int{}
	for i := range 5 + g.Tick*3 {
		m[key(i)] = i
	}
	for k, v := range m {
		if g.note(v); v%7 == 0 {
			delete(m, k)
		}
	}
	g.note(slices.Collect(maps.Values(m)))
	for it := reflect.ValueOf(m).MapRange(); it.Next(); {
		g.note(it.Value().Int())
	}
}

func each(name string, update func(g *game)) {
	games[name] = func(g *game) { g.update = func(int) { update(g) } }
}

//go:linkname nanotime runtime.nanotime
func nanotime() int64

//go:linkname fastrand runtime.fastrand
func fastrand() uint32

func init() {
	each("linkname", func(g *game) { g.note(nanotime(), fastrand()) })
	each("init", func(g *game) { g.note(early.Seen) })
	each("rand", func(g *game) { g.note(oldrand.Int(), oldrand.Float64(), oldrand.Perm(5), oldrand.NormFloat64()) })
	each("rand-v2", func(g *game) { g.note(rand.Int(), rand.N(time.Hour), rand.Perm(5), rand.ExpFloat64()) })
	each("crypto-rand", func(g *game) {
		b := make([]byte, 8)
		must(cryptorand.Read(b))
		g.note(b, must(cryptorand.Int(cryptorand.Reader, big.NewInt(1<<40))), cryptorand.Text())
	})
	each("maphash", func(g *game) {
		var h maphash.Hash
		must(h.WriteString("orc"))
		seed := maphash.MakeSeed()
		g.note(h.Sum64(), maphash.String(seed, "elf"), maphash.Bytes(seed, make([]byte, 300)), maphash.Comparable(seed, unit{3}))
	})
	each("clock", func(g *game) {
		now := time.Now()
		g.note(now, now.Local().Format(time.RFC1123Z), time.Since(now), time.Until(now), now.UnixNano())
	})
	each("map-values", func(g *game) {
		g.Last = 8
		rangeOver(g, func(i int) int { return i })
		rangeOver(g, func(i int) uint8 { return uint8(i) })
		rangeOver(g, func(i int) string { return string(rune('a' + i)) })
		rangeOver(g, func(i int) [2]float64 { return [2]float64{float64(i), 1} })
		rangeOver(g, func(i int) float64 { return []float64{float64(i), math.NaN()}[i%2] })
		rangeOver(g, func(i int) any { return []any{i, unit{i}, float32(i)}[i%3] })
	})
	each("map-pointers", func(g *game) {
		g.Last = 8
		rangeOver(g, func(int) *unit { return new(unit) })
		rangeOver(g, func(int) chan int { return make(chan int) })
		rangeOver(g, func(int) pair { return pair{new(unit), "same"} })
		rangeOver(g, func(int) any { return new(unit) })
	})
	each("sync-map", func(g *game) {
		var m sync.Map
		for i := range 20 {
			m.Store([]any{i, new(unit)}[i%2], i)
		}
		m.Range(func(_, v any) bool {
			g.note(v)
			return true
		})
	})
	each("select", func(g *game) {
		a, b, c := make(chan int, 1), make(chan int, 1), make(chan int, 1)
		a <- 1
		b <- 2
		select {
		case v := <-a:
			g.note(v)
		case v := <-b:
			g.note(v)
		case c <- 3:
			g.note(3)
		}
	})
}
