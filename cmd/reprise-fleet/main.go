// Command reprise-fleet is reprise verify and reprise hunt on many machines, as
// Temporal workflows. docs/fleet.md is its manual.
//
// It is a module of its own, so that reprise needs none of its dependencies.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/cli"
)

func main() {
	root := &cobra.Command{
		Use:   "reprise-fleet",
		Short: "Run reprise verify and reprise hunt on many machines",
		Long: `Run reprise verify and reprise hunt on many machines. The game is built here;
workers get it, and the tapes, from a store that all share. A Temporal server hands
out the work, and hands it out again when a worker is lost.`,
	}
	settings := addSettings(root.PersistentFlags())
	root.AddCommand(newWorker(settings))
	os.Exit(int(cli.MainWith(root, &fleet{settings: settings, stderr: os.Stderr}, os.Args[1:], os.Stdout, os.Stderr)))
}
