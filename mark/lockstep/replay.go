package lockstep

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/reprise/reprise/mark/internal/snapshot"
)

// Replay plays a command log with no peer and no window, checks its hashes, and
// returns the number of frames that were as logged. The first that is not gives a
// *Desync.
//
// begin is given the log's Config.Setup. It returns what New was given, and the
// function that simulates a frame. The log may be of another build: fields that
// have been added to the state since are left out of the hashes. A log that was cut
// off, as by a crash, is played up to its last whole line.
func Replay(log io.Reader, begin func(setup []byte) (state any, step func(commands []byte) error, err error)) (frames int64, err error) {
	text := bufio.NewReader(log)
	if first, _, err := text.ReadRune(); err == nil && first != '\uFEFF' {
		_ = text.UnreadRune() // it follows a ReadRune
	}
	lines := json.NewDecoder(text)
	var header headerLine
	switch err := lines.Decode(&header); {
	case err != nil:
		return 0, fmt.Errorf("lockstep: not a command log: %w", err)
	case header.Version < 1:
		return 0, errors.New("lockstep: not a command log: it has no header")
	case header.Version > formatVersion:
		return 0, fmt.Errorf("lockstep: the command log has format %d, but this build reads up to %d", header.Version, formatVersion)
	}
	state, step, err := begin(header.Setup)
	if err != nil {
		return 0, err
	}
	r := replay{encoder: encoderOf(state), step: step, ownQuick: header.OwnQuick}
	for {
		var line struct {
			frameLine
			snapshot.Struct
		}
		switch err := lines.Decode(&line); {
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return r.frames, nil
		case err != nil:
			return r.frames, fmt.Errorf("lockstep: the command log is damaged after %d frames: %w", r.frames, err)
		case line.Name != "":
			r.encoder.Expect(line.Struct)
		case line.Frame != nil:
			if err := r.frame(line.frameLine); err != nil {
				return r.frames, err
			}
		}
	}
}

type replay struct {
	encoder      *snapshot.Encoder
	step         func(commands []byte) error
	ownQuick     bool
	frames, last int64
	snapshot     []byte
}

func (r *replay) frame(logged frameLine) error {
	n := *logged.Frame
	if r.frames > 0 && n != r.last+1 {
		return fmt.Errorf("lockstep: the command log goes from frame %d to frame %d", r.last, n)
	}
	if err := r.step(logged.Commands); err != nil {
		return fmt.Errorf("lockstep: frame %d: %w", n, err)
	}
	if !r.ownQuick || logged.Full != 0 {
		r.snapshot = r.encoder.Append(r.snapshot[:0])
		if lost := r.encoder.Lost; len(lost) > 0 {
			return fmt.Errorf("lockstep: the log's hashes cannot be checked, since they cover fields that are gone or of another type: %s", strings.Join(lost, ", "))
		}
		if !r.ownQuick && quickHash(r.snapshot) != logged.Quick || logged.Full != 0 && fullHash(r.snapshot) != logged.Full {
			return &Desync{Frame: n}
		}
	}
	r.frames, r.last = r.frames+1, n
	return nil
}
