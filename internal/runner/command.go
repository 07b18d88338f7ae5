package runner

import (
	"context"
	"os/exec"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/system"
)

// commandFor returns what runs the game here, and its emulator if it needs one.
func commandFor(ctx context.Context, game *instrument.Game) (*exec.Cmd, system.Emulator, error) {
	if game.System().IsNative() {
		return exec.Command(game.Binary), nil, nil
	}
	emulator, err := game.System().Emulator()
	if err != nil {
		return nil, nil, err
	}
	cmd, err := emulator.Command(ctx, system.Program{System: game.System(), Binary: game.Binary, Glue: game.Glue()})
	return cmd, emulator, err
}

// ring returns the value of wire.RingEnv for memory that is open as fd, and that
// the game inherits as 3.
func (p *Process) ring(fd uintptr) string {
	if p.emulator != nil {
		return p.emulator.Ring(fd)
	}
	return "3"
}
