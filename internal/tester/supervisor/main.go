// Command supervisor is what reprise build packs into a binary for testers.
package main

import (
	"os"

	"github.com/reprise/reprise/internal/crash/screen"
	"github.com/reprise/reprise/internal/tester"
)

func main() {
	screen.ServeIfAsked()
	os.Exit(tester.Main())
}
