package gametest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Display starts an X server for the length of the test, and returns the
// setting of DISPLAY that reaches it.
func Display(t testing.TB) string {
	t.Helper()
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x960x24", "-nolisten", "tcp", "-noreset")
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt) // it may have ended
		_ = cmd.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return "DISPLAY=:" + strings.TrimSpace(number)
}
