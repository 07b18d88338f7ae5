package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/shader/glsl"
	"github.com/reprise/reprise/internal/shader/paint"
	"github.com/reprise/reprise/internal/term"
)

func newShaderBisect(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect SCENE [BAD]",
		Short: "Find the first value that makes two pictures differ",
		Long: `Replace values with constants, one by one, to find those that cure a difference,
and follow them back to the first.

With two scenes, the good one comes first. With one, the difference is what other
values for its unfed attributes and unset uniforms make; with --half, what half
precision makes.

Exit status: 0 no difference; 1 a cause was found; 2 could not tell.`,
		Example: "  reprise shader bisect scene.json\n  reprise shader bisect good.json bad.json\n  reprise shader bisect scene.json --half",
		Args:    wantArgs(1, 2),
	}
	var picture pictureFlags
	picture.register(cmd, "both pictures, side by side,")
	half := cmd.Flags().Bool("half", false, "compare with half precision, as a phone may compute")
	all := cmd.Flags().Bool("all", false, "also name the values that are no cure")
	return withDebugger(cmd, func(ctx context.Context, d *shader.Debugger, args []string) error {
		if *half && len(args) > 1 {
			return errors.New("--half compares one scene with itself; name only one")
		}
		var draws []*shader.Draw
		for _, name := range args {
			dr, err := picture.open(ctx, d, name)
			if err != nil {
				return err
			}
			draws = append(draws, dr)
		}
		bisect, sides, same := draws[0].Bisect, [2]string{"with another value", "as it is"}, "the picture depends on no unfed attribute and no unset uniform"
		switch {
		case *half:
			bisect, sides, same = draws[0].BisectHalf, [2]string{"full precision", "half precision"}, "half precision does not visibly change the picture"
		case len(draws) == 2:
			bisect = func(ctx context.Context) (*shader.Bisection, error) { return draws[1].BisectAgainst(ctx, draws[0]) }
			sides, same = [2]string{"good", "bad"}, "the two pictures are the same"
		}
		b, err := bisect(ctx)
		if err == nil && picture.file != "" {
			err = picture.write(paint.SideBySide([2]*paint.Picture{b.Good, b.Bad}, sides, picture.zoom))
		}
		if err != nil {
			return err
		}
		cleared := len(b.Cleared)
		if !*all {
			b.Cleared = nil
		}
		return out.verdict(out.stdout, b, func(w io.Writer) {
			if len(b.Findings) == 0 {
				fmt.Fprintln(w, same)
			} else if !*half {
				printCures(w, b, sides, cleared)
			}
		})
	})
}

func printCures(w io.Writer, b *shader.Bisection, sides [2]string, cleared int) {
	fmt.Fprintf(w, "%s differ, most of all %d,%d. Replacing any of these cures that, from last to first:\n", term.Count(b.Pixels, "pixel"), b.Pixel[0], b.Pixel[1])
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "  \t\t%s\t%s\n", sides[0], sides[1])
	for _, c := range b.Cures {
		fmt.Fprintf(table, "  %s\t%s\t", term.Safe(glsl.Pos{File: c.File, Line: c.Line}.String()), term.Safe(c.Name))
		if c.Good == nil && c.Bad == nil {
			fmt.Fprintf(table, "(%s)\n", c.Role)
		} else {
			fmt.Fprintf(table, "%s\t%s\n", c.Good.Brief(), c.Bad.Brief())
		}
	}
	table.Flush()
	if b.Cleared != nil {
		fmt.Fprintln(w, "No cure:", term.Safe(strings.Join(b.Cleared, ", ")))
	} else if cleared > 0 {
		fmt.Fprintf(w, "No cure: %s; --all names them.\n", term.Count(cleared, "other value"))
	}
}
