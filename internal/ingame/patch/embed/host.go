// Package embed lets a goroutine that decodes an embedded asset give way to others.
//
//reprise:into embed
package embed

type openFile struct{ unpatchedRead func([]byte) (int, error) }
