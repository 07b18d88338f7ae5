package crash

import (
	"encoding/json"
	"fmt"

	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/wire"
)

// Stage is one write of a report. A tape's End holds the cause, tick and line,
// and the stages follow it in this order, so that a cut keeps what matters most.
type Stage string

// The stages.
const (
	StageGoroutines Stage = "goroutines"
	StageOutput     Stage = "output"
	StageInputs     Stage = "inputs"
	StageMemory     Stage = "memory"
	StageBuild      Stage = "build"
	StageMachine    Stage = "machine"
	StagePicture    Stage = "frame"
)

// Stages lists them, most important first.
var Stages = []Stage{StageGoroutines, StageOutput, StageInputs, StageMemory, StageBuild, StageMachine, StagePicture}

// stored is a Report as a tape has it; each stage holds some of its fields.
type stored struct {
	*Report
	Kin     string        `json:"kin,omitempty"`
	Outline *wire.Outline `json:"outline,omitempty"`
}

func (r *Report) part(stage Stage) stored {
	switch stage {
	case StageGoroutines:
		return stored{&Report{Signal: r.Signal, Goroutines: r.Goroutines}, r.Kin, r.Outline}
	case StageOutput:
		return stored{Report: &Report{Output: r.Output, Breadcrumbs: r.Breadcrumbs}}
	case StageInputs:
		return stored{Report: &Report{Inputs: r.Inputs}}
	case StageMemory:
		return stored{Report: &Report{Memory: r.Memory}}
	case StageBuild:
		return stored{Report: &Report{Build: r.Build}}
	case StageMachine:
		return stored{Report: &Report{Machine: r.Machine}}
	}
	return stored{Report: &Report{Picture: r.Picture}}
}

// Save writes one stage of the report, after the tape's End.
func (r *Report) Save(w *tape.Writer, stage Stage) error {
	text, err := json.Marshal(r.part(stage))
	if err != nil {
		return err
	}
	return w.Attach(tape.ReportPrefix+string(stage), text)
}

// Load returns the report of a tape that ends in a crash, with those of the given
// stages that it holds, and lists the others.
func Load(t *tape.Tape, stages ...Stage) (r *Report, missing []Stage, err error) {
	all := stored{Report: &Report{Crash: *t.End.Crash}}
	for _, stage := range stages {
		text, err := t.Attachment(tape.ReportPrefix + string(stage))
		if err != nil {
			return nil, nil, err
		}
		if text == nil {
			missing = append(missing, stage)
		} else if err := json.Unmarshal(text, &all); err != nil {
			return nil, nil, fmt.Errorf("%s is damaged in its report's %s: %w", t.Name, stage, err)
		}
	}
	all.Report.Kin, all.Report.Outline = all.Kin, all.Outline
	return all.Report, missing, nil
}
