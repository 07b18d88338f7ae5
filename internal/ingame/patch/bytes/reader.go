package bytes

import "github.com/reprise/reprise/internal/ingame/patch/runtime"

// Read is a place to hand over, since decoders have no other.
func (r *Reader) Read(b []byte) (n int, err error) {
	runtime.RepriseSpend(16)
	return r.unpatchedRead(b)
}
