//go:build ports

package ports_test

import (
	"os"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/system"
)

var (
	arm = system.System{OS: "linux", Arch: "arm64"}
	mac = system.System{OS: "darwin", Arch: "arm64"}
)

func TestTapeTravelsToArm(t *testing.T) { travels(t, arm.Env()...) }

func TestReplayGoesToQEMUWhenArithmeticMatters(t *testing.T) {
	sh := traveller(t)
	sh.With(arm.Env()...).With("XDG_CONFIG_HOME="+t.TempDir()).Run(t, "record", "--headless", "--ticks", "40", ".", "--", "fused").Want(t, 0)
	sh.Run(t, "replay", "run.tape").Want(t, 0, "arithmetic differs", "replayed again under qemu-user", "replayed 40 ticks", "all equal")
}

func TestGameCompilesForMacOS(t *testing.T) {
	game, err := instrument.Build(t.Context(), instrument.Target{Game: traveller(t).Dir}.For(mac))
	gametest.Must(t, err)
	if game.System() != mac {
		t.Errorf("it is built for %s", game.System())
	}
}

func TestToolCompilesEverywhere(t *testing.T) {
	for _, s := range []system.System{windows, arm, mac} {
		gametest.Shell{Dir: gametest.Root()}.With(s.Env()...).Exec(t, "go", "build", "-o", os.DevNull, "./cmd/reprise").Want(t, 0)
	}
}
