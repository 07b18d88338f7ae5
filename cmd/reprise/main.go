// Command reprise records, replays and diagnoses Ebitengine games.
package main

import (
	"os"

	"github.com/reprise/reprise/internal/cli"
	"github.com/reprise/reprise/internal/crash/screen"
)

func main() {
	screen.ServeIfAsked()
	os.Exit(int(cli.Main(os.Args[1:], os.Stdout, os.Stderr)))
}
