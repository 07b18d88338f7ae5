package ingame

import (
	"errors"
	"os"

	"github.com/reprise/reprise/internal/wire"
)

// errLoopOver stands for the end that a plain loop's update asks for.
var errLoopOver = errors.New("the loop is over")

// plainStage is the Stage of a game with no engine: it has only an Update.
type plainStage struct{ update func() bool }

func (plainStage) Layout(outside wire.Size) wire.Size { return outside }
func (plainStage) Deliver([]wire.Event) error         { return nil }
func (plainStage) Draw() error                        { return nil }
func (plainStage) Final(wire.Screen)                  {}
func (plainStage) Window() wire.Size                  { return wire.Size{Width: 1, Height: 1} }
func (plainStage) HasFinal() bool                     { return false }

func (s plainStage) Update() error {
	if !s.update() {
		return errLoopOver
	}
	return nil
}

// RunPlainLoop is mark.Loop. It reports false if the caller is not being recorded,
// or another loop is.
func RunPlainLoop(game any, update func() bool) bool {
	if !BeginLoop(&game) {
		return false
	}
	input.monkey = nil // there is nothing to press
	for over, stage := false, (plainStage{update}); !over; {
		over, _ = PlayTick(stage) // the only error is errLoopOver
	}
	if err := EndLoop(nil); err != nil { // an engine's, from a tape of another program
		_, _ = os.Stderr.WriteString("reprise: the recorded loop ended with: " + err.Error() + "\n")
	}
	return true
}
