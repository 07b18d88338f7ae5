//go:build ports

// Package ports_test records real games on other systems, and replays them on this one.
//
// Each system costs a cold build, so it needs the build tag ports.
package ports_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
)

// traveller puts the game in a module whose path is awkward and stays the same, so that
// it is compiled only when something has changed.
func traveller(t testing.TB) gametest.Shell {
	t.Helper()
	dir := gametest.SteadyDir(t, "my trävels 旅")
	gametest.Must(t, os.RemoveAll(dir))
	gametest.Must(t, os.CopyFS(dir, os.DirFS(gametest.Module(t, "testdata/traveller").Dir)))
	return gametest.Shell{Dir: dir}
}

// keyTypes is how many digests the game prints.
const keyTypes = 25

var orderLine = regexp.MustCompile(`(?m)^order \d+ \w+$`)

func ordersIn(t testing.TB, output string) string {
	t.Helper()
	lines := orderLine.FindAllString(output, -1)
	if len(lines) != keyTypes {
		t.Fatalf("the game printed %d digests, want %d:\n%s", len(lines), keyTypes, output)
	}
	return strings.Join(lines, "\n")
}

// travels replays a tape of this system on another, which must say all that this one did.
func travels(t *testing.T, env ...string) {
	sh := traveller(t)
	here := sh.With("XDG_CONFIG_HOME="+t.TempDir()).Run(t, "record", "--headless", "--ticks", "40", ".").Want(t, 0, savedLine)
	there := sh.With(env...).Run(t, "replay", "run.tape").Want(t, 0, "replayed 40 ticks", "all equal", savedLine)
	if want, got := ordersIn(t, here.Stdout), ordersIn(t, there.Stdout); got != want {
		t.Errorf("maps are ranged over in another order with %v:\n%s\nwant\n%s", env, got, want)
	}
}

const savedLine = "saved true true level 3 save.txt 7 false"

func TestUnknownSystemsAreRefused(t *testing.T) {
	sh := traveller(t)
	sh.With("GOOS=darwin", "GOARCH=arm64").Run(t, "build", ".").Want(t, 2, "no binary for testers on macOS")
	sh.With("GOOS=wasip1", "GOARCH=wasm").Run(t, "build", ".").Want(t, 2, `cannot record on "wasip1/wasm"`)
}
