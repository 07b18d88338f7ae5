// Package bytes lets a goroutine that decodes an asset from memory give way to others.
//
//reprise:into bytes
package bytes

// Reader stands in for the real one.
type Reader struct{ unpatchedRead func([]byte) (int, error) }
