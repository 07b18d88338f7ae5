package glsl

import (
	"crypto/sha256"
	"regexp"
	"strconv"
	"strings"
)

// Text is GLSL for a driver, with the way back to the user's lines.
type Text struct {
	Code  string
	file  string
	lines []Pos
}

// textWriter starts a new line whenever the user's line changes.
type textWriter struct {
	code  strings.Builder
	lines []Pos
	open  bool // the last line may take more
}

// block writes whole lines.
func (w *textWriter) block(text string, pos Pos) {
	for line := range strings.SplitSeq(text, "\n") {
		w.open = false
		w.word(line, pos)
	}
	w.open = false
}

func (w *textWriter) word(text string, pos Pos) {
	switch {
	case w.open && w.lines[len(w.lines)-1] == pos:
		w.code.WriteByte(' ')
	case len(w.lines) > 0:
		w.code.WriteByte('\n')
		fallthrough
	default:
		w.lines, w.open = append(w.lines, pos), true
	}
	w.code.WriteString(text)
}

func (w *textWriter) text(file string) Text { return Text{w.code.String() + "\n", file, w.lines} }

// Text returns the stage as it is, with nothing added.
func (s *Source) Text() Text { return s.text(func(word string) string { return word }) }

// Precise is Text with every precision high, as it is in an instrumented stage.
func (s *Source) Precise() Text { return s.text(s.precise) }

// precise raises a precision. Some drivers really round the lower ones, and
// only where the code is simple enough, so a probe would change the picture.
func (s *Source) precise(word string) string {
	if s.ES && (word == "lowp" || word == "mediump") {
		return "highp"
	}
	return word
}

func (s *Source) text(spelling func(string) string) Text {
	var w textWriter
	w.block(s.versionLine, s.versionPos)
	for _, t := range s.Tokens {
		if t.kind == directive {
			w.block(t.Text, t.Pos)
		} else {
			w.word(spelling(t.Text), t.Pos)
		}
	}
	return w.text(s.File)
}

// The drivers' ways to place a message: Mesa's "0:12(5): error: …", NVIDIA's
// "0(12) : error C1008: …", and the reference compiler's "ERROR: 0:12: …".
var logLine = regexp.MustCompile(`^(?:\d+:(\d+)\(\d+\): (?:preprocessor )?error|\d+\((\d+)\) : (?:fatal )?error \w+|ERROR: \d+:(\d+)): *(.*)`)

// Errors returns the errors in the log of a failed compile, at least one.
func (t Text) Errors(log string) []Error {
	var found []Error
	for line := range strings.Lines(log) {
		if m := logLine.FindStringSubmatch(line); m != nil {
			e := Error{Pos: Pos{File: t.file}, Message: strings.TrimSpace(m[4])}
			n, _ := strconv.Atoi(m[1] + m[2] + m[3])
			if n = min(n, len(t.lines)); n > 0 && t.lines[n-1].Line > 0 {
				e.Pos = t.lines[n-1]
			}
			found = append(found, e)
		}
	}
	if len(found) == 0 {
		found = []Error{{Pos: Pos{File: t.file}, Message: strings.TrimSpace(log)}}
	}
	return found
}

// Sum identifies the code and the lines it came from.
func (t Text) Sum() [sha256.Size]byte {
	data := []byte(t.Code)
	for _, pos := range t.lines {
		data = strconv.AppendInt(append(data, pos.File...), int64(pos.Line), 10)
	}
	return sha256.Sum256(data)
}
