package term

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	xterm "golang.org/x/term"
)

// StatusLine is a line of progress that is written over itself. It shows only on
// a terminal, and is safe for concurrent use.
type StatusLine struct {
	To    io.Writer
	mu    sync.Mutex
	shown bool
}

// Set replaces the line; "" takes it away, as must be done before other output.
func (s *StatusLine) Set(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file, ok := s.To.(*os.File)
	if !ok || !IsTerminal(file) || text == "" && !s.shown {
		return
	}
	text, _, _ = strings.Cut(Safe(text), "\n")
	if width, _, err := xterm.GetSize(int(file.Fd())); err == nil && width > 1 {
		text = fmt.Sprintf("%.*s", width-1, text)
	}
	fmt.Fprintf(file, "\r\x1b[K%s", text)
	s.shown = text != ""
}
