package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/term"
)

// wantArgs accepts from least to most arguments, and otherwise shows the usage line.
func wantArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("got %s; usage: %s", term.Count(len(args), "argument"), cmd.UseLine())
		}
		return nil
	}
}

// beforeDash checks only the arguments that are not the game's own.
func beforeDash(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args = args[:dash]
		}
		return check(cmd, args)
	}
}
