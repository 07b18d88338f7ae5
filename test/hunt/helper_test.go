// Package hunt tests verify, shrink and hunt, on a game with planted bugs.
package hunt

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
)

// vault is the game's folder. Tests that leave it as it is share its builds.
var vault = filepath.Join(gametest.Root(), "test", "hunt", "testdata", "vault")

// inScratch returns an empty folder, from which the game must be named.
func inScratch(t *testing.T) gametest.Shell { return gametest.Shell{Dir: t.TempDir()} }

// record plays a script with some bugs on, and wants the recording to have a status.
func record(t *testing.T, sh gametest.Shell, game, tape, script string, status int, bugs ...string) {
	t.Helper()
	sh.Write(t, "input.script", script)
	sh.Run(t, append([]string{"record", "--headless", "--hang-after", "1s", "--script", "input.script", "-o", tape, game, "--"}, bugs...)...).Want(t, status)
}

// noise returns a script of the monkey's play, with no end line.
func noise(t *testing.T, sh gametest.Shell, ticks int) (script string) {
	t.Helper()
	sh.Run(t, "record", "--headless", "--monkey", "1", "--ticks", strconv.Itoa(ticks), "-o", "noise.tape", vault).Want(t, 0)
	lines := gametest.JSON[struct{ Script []string }](t, sh.Run(t, "dump", "--json", "noise.tape")).Script
	for _, line := range lines[:len(lines)-1] {
		script += line + "\n"
	}
	for _, key := range []string{"Up", "Down", "Left", "Right", "A", "B", "C", "D"} {
		script += strconv.Itoa(ticks+1) + " release " + key + "\n"
	}
	return script
}
