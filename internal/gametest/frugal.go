package gametest

import (
	"runtime/metrics"
	"testing"
)

// Frugal fails a test that allocates more, from here to its end, than reading an
// input of that size can need. It finds the lengths that a reader takes on trust.
func Frugal(t testing.TB, size int) {
	const fixed, perByte = 128 << 20, 16 << 10
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	t.Cleanup(func() {
		if used := allocated() - before; used > fixed+perByte*uint64(size) {
			t.Errorf("an input of %d bytes made it allocate %d MiB", size, used>>20)
		}
	})
}
