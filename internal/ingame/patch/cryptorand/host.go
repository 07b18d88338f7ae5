// Package rand records the bytes that a game takes from the system's generator.
//
//reprise:into crypto/rand
package rand

import "io"

// Reader stands in for the real one.
var Reader io.Reader
