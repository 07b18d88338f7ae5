package screen

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
)

// factsEnv hands the Facts to the process that shows them.
const factsEnv = "REPRISE_SCREEN"

// serves says that this program shows the screen when it is started for that.
var serves bool

// ServeIfAsked comes first in a main that may call Open. In a process that Open
// has started, it shows the window and never returns.
func ServeIfAsked() {
	serves = true
	text, asked := os.LookupEnv(factsEnv)
	if !asked {
		return
	}
	var f Facts
	if json.Unmarshal([]byte(text), &f) != nil || Show(f) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// Open shows the screen from a process of its own, so that a script or a launcher
// that waits for the game does not also wait for somebody to close a window.
func Open(f Facts) error {
	if !serves || !hasDisplay() {
		return errors.New("there is no display")
	}
	text, err := json.Marshal(f)
	if err != nil {
		return err
	}
	cmd := detached(&exec.Cmd{Args: []string{"reprise-crash-screen"}, Env: append(os.Environ(), factsEnv+"="+string(text))})
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

func (f Facts) title() string { return strings.TrimSpace(f.Game + " has stopped: " + f.Code) }
