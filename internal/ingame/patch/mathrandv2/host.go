// Package rand derives the global generator's numbers from the tape's seed.
//
//reprise:into math/rand/v2
package rand

type runtimeSource struct{}

var runtime_rand func() uint64
