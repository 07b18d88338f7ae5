package maphash

import (
	"unsafe"

	"github.com/reprise/reprise/internal/ingame/hook"
)

func randUint64() uint64 { return hook.RandOr(unpatchedRandUint64) }

func rthash(b []byte, seed uint64) uint64 {
	if hook.HashString == nil || len(b) == 0 {
		return unpatchedRthash(b, seed)
	}
	return hook.HashString(seed, unsafe.String(&b[0], len(b)))
}

func comparableHash[T comparable](v T, seed Seed) uint64 {
	live := unpatchedComparableHash(v, seed) // panics where it should
	if hook.HashKey == nil {
		return live
	}
	return hook.HashKey(v, seed.s)
}
