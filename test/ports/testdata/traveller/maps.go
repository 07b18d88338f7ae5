package main

import (
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"sync"
)

// orderOf returns a digest of the order in which a map is ranged over.
func orderOf[K comparable](key func(int) K) uint64 {
	digest := fnv.New64a()
	for _, size := range []int{5, 100} {
		m := map[K]int{}
		for i := range size {
			m[key(i)] = i
		}
		for _, i := range m {
			fmt.Fprint(digest, i, " ")
		}
	}
	return digest.Sum64()
}

func number[K int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr | float32 | float64](i int) K {
	return K(i)
}

type padded struct {
	small byte
	text  string
	to    *int
}

func printOrders() (all uint64) {
	var shared sync.Map
	for i := range 50 {
		shared.Store(i, i)
	}
	var inSyncMap uint64
	for key := range shared.Range {
		inSyncMap = inSyncMap*31 + uint64(key.(int))
	}
	for i, digest := range []uint64{
		orderOf(number[int]), orderOf(number[int8]), orderOf(number[int16]), orderOf(number[int32]), orderOf(number[int64]),
		orderOf(number[uint]), orderOf(number[uint8]), orderOf(number[uint16]), orderOf(number[uint32]), orderOf(number[uint64]),
		orderOf(number[uintptr]), orderOf(number[float32]), orderOf(number[float64]),
		orderOf(func(i int) bool { return i%2 == 0 }),
		orderOf(func(i int) complex64 { return complex(float32(i), 1) }),
		orderOf(func(i int) complex128 { return complex(1, float64(i)) }),
		orderOf(func(i int) string { return fmt.Sprintf("%0*d", i, i) }),
		orderOf(func(i int) [3]int16 { return [3]int16{1, int16(i), 2} }),
		orderOf(func(i int) *int { return &i }),
		orderOf(func(int) chan int { return make(chan int) }),
		orderOf(func(i int) padded { return padded{byte(i), "x", &i} }),
		orderOf(func(i int) any { return []any{i, fmt.Sprint(i), &i, float32(i)}[i%4] }),
		orderOf(func(i int) error { return fmt.Errorf("%d", i) }),
		inSyncMap, maphash.String(maphash.MakeSeed(), "reprise"),
	} {
		fmt.Printf("order %d %x\n", i, digest)
		all = all*31 + digest
	}
	return all
}
