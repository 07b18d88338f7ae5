package cli

import (
	"errors"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/runner"
)

// addLimitFlags adds the watchdog's flags.
func addLimitFlags(flags *pflag.FlagSet, limits *runner.Limits) {
	flags.Func("hang-after", "call it a hang after this `duration` without progress; 0 for never (default 10s)", func(text string) (err error) {
		switch limits.HangAfter, err = time.ParseDuration(text); {
		case err != nil, limits.HangAfter < 0:
			return errors.New("want a duration, such as 30s or 500ms")
		case limits.HangAfter == 0:
			limits.HangAfter = runner.Never
		}
		return nil
	})
	flags.Func("max-memory", "end the game as out of memory above this `size`, such as 500MB", func(text string) (err error) {
		limits.MaxMemory, err = parseSize(text)
		return err
	})
}

func parseSize(text string) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < 1000*1000 || bytes > 1<<60 {
		return 0, errors.New("want a size of 1MB or more with its unit, such as 500MB or 2GiB")
	}
	return int64(bytes), nil
}
