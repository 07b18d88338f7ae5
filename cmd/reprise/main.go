// Command reprise records, replays and diagnoses Ebitengine games.
package main

import (
	"os"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/reprise/reprise/internal/cli"
	"github.com/reprise/reprise/internal/crash/screen"
	"github.com/reprise/reprise/internal/vet"
)

func main() {
	screen.ServeIfAsked()
	if vet.IsGoVetCall(os.Args[1:]) {
		unitchecker.Main(vet.Analyzer)
	}
	os.Exit(int(cli.Main(os.Args[1:], os.Stdout, os.Stderr)))
}
