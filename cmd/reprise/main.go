// Command reprise records, replays and diagnoses Ebitengine games.
package main

import (
	"os"

	"github.com/reprise/reprise/internal/cli"
)

func main() {
	os.Exit(int(cli.Main(os.Args[1:], os.Stdout, os.Stderr)))
}
