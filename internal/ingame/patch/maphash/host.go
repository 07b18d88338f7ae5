// Package maphash derives seeds from the tape's, and hashes alike on every machine.
//
//reprise:into hash/maphash
package maphash

// Seed stands in for the real one.
type Seed struct{ s uint64 }

var (
	unpatchedRandUint64 func() uint64
	unpatchedRthash     func([]byte, uint64) uint64
)

func unpatchedComparableHash[T comparable](T, Seed) uint64 { return 0 }
