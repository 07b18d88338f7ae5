package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/script"
	"github.com/reprise/reprise/internal/wire"
)

// playFlags say who plays a game, and for how long.
type playFlags struct {
	cmd    *cobra.Command
	monkey uint64
	script string
	ticks  int64
}

func addPlayFlags(cmd *cobra.Command) *playFlags {
	p := &playFlags{cmd: cmd}
	cmd.Flags().Uint64Var(&p.monkey, "monkey", 0, "make up plausible play from this `seed`")
	cmd.Flags().StringVar(&p.script, "script", "", "take the input from this `file`; a monkey plays on after it")
	cmd.Flags().Int64Var(&p.ticks, "ticks", 0, "end after this `number` of ticks")
	return p
}

// config reads the script. With nobody to play on, a run ends where its script does.
func (p *playFlags) config(headless bool) (config wire.RecordConfig, err error) {
	if config.Ticks = wire.Tick(p.ticks); p.ticks < 1 && p.cmd.Flags().Changed("ticks") {
		return config, fmt.Errorf("--ticks must be 1 or more, but got %d", p.ticks)
	}
	if p.cmd.Flags().Changed("monkey") {
		config.Monkey = &p.monkey
	}
	if p.script == "" {
		return config, nil
	}
	s, err := script.Load(p.script)
	if err != nil {
		return config, err
	}
	if config.Script = s.Events; config.Ticks == 0 && (s.HasEnd || headless && config.Monkey == nil) {
		config.Ticks = max(s.End, 1)
	}
	return config, nil
}
