// Package tap gives the calls of the mark module their meaning. The signatures
// are those in mark/internal/tap, and never change.
//
//reprise:into github.com/reprise/reprise/mark/internal/tap
package tap
