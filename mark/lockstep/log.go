package lockstep

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"sort"

	"github.com/reprise/reprise/mark/internal/snapshot"
)

// A command log and a report are JSON, one object a line: a header, and then
// struct types and frames. A report ends with a desync. Fields are only ever added.
const formatVersion = 1

type headerLine struct {
	Version  int    `json:"lockstep"`
	Build    string `json:"build"`
	Stamp    uint32 `json:"stamp"` // stands for Build, FullEvery and the state's types
	Revision uint32 `json:"revision,omitempty"`
	Match    uint64 `json:"match"`
	Platform string `json:"platform"`
	OwnQuick bool   `json:"own_quick,omitempty"`
	Setup    []byte `json:"setup,omitempty"`
}

type frameLine struct {
	Frame    *int64 `json:"frame"`
	Quick    uint32 `json:"quick"`
	Full     uint64 `json:"full,omitempty,string"`
	Commands []byte `json:"commands,omitempty"`
}

type desyncLine struct {
	First int64           `json:"desync"`
	At    int64           `json:"state_at"`
	State []snapshot.Node `json:"state"`
}

func (s *session) header() headerLine {
	return headerLine{
		Version: formatVersion, Build: s.Build, Stamp: s.stamp.build, Revision: s.stamp.revision, Match: s.Match,
		Platform: runtime.GOOS + "/" + runtime.GOARCH, OwnQuick: s.Quick != nil, Setup: s.Setup,
	}
}

type commandLog struct {
	w       io.Writer // nil if there is none, or after it has failed
	structs int       // how many it has been told of
}

func (l *commandLog) write(line any) error {
	if l.w == nil {
		return nil
	}
	if err := json.NewEncoder(l.w).Encode(line); err != nil {
		l.w = nil
		return fmt.Errorf("lockstep: writing the command log: %w", err)
	}
	return nil
}

func (l *commandLog) frame(f *frame, structs []snapshot.Struct) error {
	for ; l.structs < len(structs); l.structs++ {
		if err := l.write(structs[l.structs]); err != nil {
			return err
		}
	}
	if l.w == nil {
		return nil
	}
	return l.write(frameLine{Frame: &f.number, Quick: f.quick, Full: f.full, Commands: f.commands})
}

// writeReport writes the state at a frame, and the frames held that led to it.
func (s *session) writeReport(at *frame) error {
	var before []*frame
	s.history.each(func(f *frame) {
		if f.number <= at.number {
			before = append(before, f)
		}
	})
	sort.Slice(before, func(i, j int) bool { return before[i].number < before[j].number })
	var text bytes.Buffer
	report, header := commandLog{w: &text}, s.header()
	header.Setup = nil
	_ = report.write(header) // a Buffer takes all, and these types always encode
	for _, f := range before {
		_ = report.frame(f, nil)
	}
	_ = report.write(desyncLine{First: s.dispute.first, At: at.number, State: s.encoder.Tree(at.snapshot)})

	if s.dispute.path == "" {
		dir := s.Dir
		if dir == "" {
			dir = "."
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		file, err := os.CreateTemp(dir, "desync-*.jsonl") // peers may share the folder
		if err != nil {
			return err
		}
		if err := file.Close(); err != nil {
			return err
		}
		s.dispute.path = file.Name()
	}
	return os.WriteFile(s.dispute.path, text.Bytes(), 0o644)
}
