package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/term"
)

func newShaderCheck(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check SCENE|FOLDER|MOD...",
		Short: "Find what does not build, what is not fed, and what makes a NaN",
		Long: `Find compile and link errors in every permutation, with the defines that bring
each; attributes, uniforms and varyings that are read but never given; and the
first line that makes a NaN or an infinity that reaches the picture.

It takes scene files, Kage files, folders of either, and 0 A.D. mods as folders
or zips. Several mods are read as one, the first on top.

Exit status: 0 nothing wrong; 1 a finding; 2 could not check.`,
		Example: "  reprise shader check scene.json\n  reprise shader check /usr/share/games/0ad/mods",
		Args:    wantArgs(1, math.MaxInt),
	}
	var o shader.CheckOptions
	cmd.Flags().IntVar(&o.Permutations, "permutations", shader.DefaultPermutations, "build all permutations up to `N`; past that, all triples of switches")
	cmd.Flags().StringSliceVar(&o.Hold, "hold", nil, "leave the switches `NAME,...` as the scene has them")
	return withDebugger(cmd, func(ctx context.Context, d *shader.Debugger, args []string) error {
		const most = 1 << 20
		if o.Permutations < 1 || o.Permutations > most {
			return fmt.Errorf("--permutations must be from 1 to %d", most)
		}
		c, err := d.Check(ctx, args, o)
		if err != nil {
			return err
		}
		if err := out.verdict(out.stdout, c, nil); err != nil || out.json {
			return err
		}
		tried := 0
		for _, coverage := range c.Coverage {
			if tried += coverage.Tried; coverage.Triples > 0 {
				fmt.Fprintf(out.stdout, "%s: built %s\n", term.Safe(coverage.Program), coverage)
			}
		}
		fmt.Fprintf(out.stdout, "%s in %s", term.Count(len(c.Findings), "finding"), term.Count(c.Shaders, "shader"))
		switch {
		case len(c.Coverage) == 1 && c.Coverage[0].Triples == 0 && tried > 1:
			fmt.Fprintf(out.stdout, "; built %s of %s", c.Coverage[0], strings.Join(c.Coverage[0].Switches, ", "))
		case len(c.Coverage) > 1:
			fmt.Fprintf(out.stdout, "; built %s", term.Count(tried, "permutation"))
		}
		fmt.Fprintln(out.stdout)
		return nil
	})
}
