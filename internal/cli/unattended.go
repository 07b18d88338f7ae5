package cli

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/state"
)

// The flags that verify, shrink and hunt share.

func addUnattendedLimitFlags(flags *pflag.FlagSet, limits *runner.Limits) {
	addLimitFlags(flags, limits)
	flags.Lookup("max-memory").Usage += " (default 2GB)"
}

func addNeverFlag(flags *pflag.FlagSet, never *[]string) {
	flags.Func("never", "count it as a fault when this `expression` holds after a tick; may be repeated", func(text string) error {
		*never = append(*never, text)
		_, err := state.Compile(text)
		return err
	})
}

func addForFlag(flags *pflag.FlagSet, limit *time.Duration, usage string) {
	flags.Func("for", usage, func(text string) (err error) {
		if *limit, err = time.ParseDuration(text); err != nil || *limit <= 0 {
			return errors.New("want a duration above 0, such as 90s or 10m")
		}
		return nil
	})
}
