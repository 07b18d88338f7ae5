package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/vet"
)

// vetResult is the JSON of vet, whose findings also have a column and a fix. Only
// the text groups them by cause.
type vetResult struct {
	finding.Report
	Hazards   []vet.Hazard `json:"findings"`
	Functions int          `json:"functions"`
	Fixed     int          `json:"fixed,omitempty"`
}

func newVet(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vet [PACKAGES]",
		Short: "Find what could desync, without running the game",
		Long: `Find what could desync in the code that Update reaches, without running the game.
PACKAGES are as for go vet; the default is ./... . To silence a line, end it with
//reprise:ignore and a reason. This also works: go vet -vettool=$(which reprise) ./...`,
	}
	tags := cmd.Flags().String("tags", "", "build `tags`, as for go build")
	fix := cmd.Flags().Bool("fix", false, "make the suggested fixes in the source")
	skip := cmd.Flags().StringSlice("skip", nil, "leave out these `kinds`, such as float-arch")
	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		for _, kind := range *skip {
			if !slices.Contains(vet.Kinds, finding.Kind(kind)) {
				return fmt.Errorf("--skip: vet has no kind %q; it has %v", kind, vet.Kinds)
			}
		}
		if len(patterns) == 0 {
			patterns = []string{"./..."}
		}
		checked, err := vet.Check(cmd.Context(), "", *tags, patterns...)
		if err != nil {
			return err
		}
		result := &vetResult{Hazards: []vet.Hazard{}, Functions: checked.Functions}
		hazards := slices.DeleteFunc(checked.Hazards, func(h vet.Hazard) bool { return slices.Contains(*skip, string(h.Kind)) })
		if *fix {
			all := len(hazards)
			if hazards, err = vet.Apply(hazards); err != nil {
				return err
			}
			result.Fixed = all - len(hazards)
		}
		result.add(hazards, checked.ModuleDir)
		if err := out.verdict(out.stdout, result, func(io.Writer) {}); err != nil || out.json {
			return err
		}
		out.sayf("%s", result.summary(checked.Roots))
		return nil
	}
	return cmd
}

func (r *vetResult) add(hazards []vet.Hazard, moduleDir string) {
	relative := func(file *string) {
		if rel, err := filepath.Rel(moduleDir, *file); err == nil && filepath.IsLocal(rel) {
			*file = filepath.ToSlash(rel)
		}
	}
	for _, h := range hazards {
		relative(&h.File)
		for i := range h.Stack {
			relative(&h.Stack[i].File)
		}
		if h.Harmless {
			h.Stack = nil
			r.Notes = append(r.Notes, h.Finding)
		} else {
			r.Hazards = append(r.Hazards, h)
		}
	}
	r.Findings = vet.Group(r.Hazards)
}

func (r *vetResult) summary(roots []string) string {
	s := fmt.Sprintf("%s in the %s reached from %s", term.Count(len(r.Hazards), "hazard"), term.Count(r.Functions, "function"), strings.Join(roots, ", "))
	if len(r.Findings) < len(r.Hazards) {
		s += ", from " + term.Count(len(r.Findings), "cause")
	}
	fixable := 0
	for _, h := range r.Hazards {
		if h.Fix != nil {
			fixable++
		}
	}
	switch {
	case r.Fixed > 0:
		s += fmt.Sprintf("; %d more were fixed", r.Fixed)
	case fixable > 0:
		s += fmt.Sprintf("; --fix mends %d", fixable)
	}
	if len(r.Hazards) > 0 {
		s += "; reprise check tells which are real"
	}
	return s
}
