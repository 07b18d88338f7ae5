package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/reprise/reprise/internal/crash/triage"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/viewer"
	"github.com/reprise/reprise/internal/widelands"
	"github.com/reprise/reprise/internal/zeroad"
)

// subjectOf sorts the named files by what they hold.
func subjectOf(names []string) (s viewer.Subject, err error) {
	var crashed []string
	for _, name := range names {
		src, err := source.Open(name)
		if err != nil {
			return s, err
		}
		hasCrashed, err := addToSubject(&s, src)
		if src.Close(); err != nil {
			return s, err
		}
		if hasCrashed {
			crashed = append(crashed, name)
		}
	}
	if i := slices.IndexFunc(s.Runs, func(r viewer.RunFile) bool { return r.Engine != s.Runs[0].Engine }); i >= 0 {
		return s, fmt.Errorf("%s and %s are of different engines, and cannot be compared", s.Runs[0].Name, s.Runs[i].Name)
	}
	if len(s.Runs) > 2 && len(crashed) == len(s.Runs) { // as from crashes/*.tape
		s.Runs = nil
	}
	if len(s.Runs) > 2 && s.Runs[0].Engine != viewer.Ebitengine {
		return s, fmt.Errorf("these runs are compared two at a time, but %d were named", len(s.Runs))
	}
	s.Crashes, s.Compare = append(s.Crashes, crashed...), s.Compare || len(s.Runs) > 1
	return s, nil
}

func addToSubject(s *viewer.Subject, src *source.Source) (hasCrashed bool, err error) {
	files, err := src.Files()
	if err != nil {
		return false, err
	}
	head := bytes.TrimSpace(source.Text(src.Head()))
	switch {
	case tape.Is(src.Head()):
		t, err := tape.FromSource(src)
		if err != nil {
			return false, err
		}
		defer t.Close()
		s.Runs = append(s.Runs, viewer.RunFile{Name: src.Name, Entries: src.Name})
		return t.End != nil && t.End.Crash != nil, nil
	case slices.ContainsFunc(files, func(f *source.Source) bool { return filepath.Ext(f.Base()) == ".tape" && f != src }):
		s.Crashes = append(s.Crashes, src.Name)
	case zeroad.Recognise(src):
		run := viewer.RunFile{Name: src.Name, Engine: viewer.ZeroAD}
		if i := slices.IndexFunc(files, func(f *source.Source) bool { return f.Base() == "commands.txt" }); i >= 0 {
			run.Entries = files[i].Name
		}
		s.Runs, s.Compare = append(s.Runs, run), s.Compare || holdsBothSides(src)
	case widelands.Recognise(src):
		s.Runs = append(s.Runs, viewer.RunFile{Name: src.Name, Engine: viewer.Widelands, Entries: src.Name})
	case bytes.HasPrefix(head, []byte("{")) && bytes.Contains(head, []byte(`"findings"`)):
		return false, addFindings(s, src)
	case bytes.HasPrefix(head, []byte("{")), filepath.Ext(src.Name) == ".kage":
		s.Scenes = append(s.Scenes, src.Name)
	case holdsTraceback(src):
		s.Crashes = append(s.Crashes, src.Name)
	default:
		return false, errors.New(src.Name + " is not a tape, a crash, a scene, a command's --json, or a file of 0 A.D. or Widelands")
	}
	return false, nil
}

func holdsBothSides(src *source.Source) bool {
	files, err := zeroad.Open(src)
	return err == nil && files.HoldsBothSides()
}

func holdsTraceback(src *source.Source) bool {
	cases, _ := triage.Read([]*source.Source{src}, triage.Module{}) // with none, the caller says what else it could be
	return len(cases) > 0
}

func addFindings(s *viewer.Subject, src *source.Source) error {
	var result struct{ Findings []finding.Finding }
	data, err := src.ReadAll()
	if err = cmp.Or(err, json.Unmarshal(source.Text(data), &result)); err != nil {
		return fmt.Errorf("%s: %w", src.Name, err)
	}
	if len(result.Findings) == 0 {
		return errors.New(src.Name + " holds no findings")
	}
	s.Findings = append(s.Findings, result.Findings...)
	return nil
}
