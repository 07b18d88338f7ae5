package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/shader/capture"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

func newShaderCapture(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture TAPE --at TICK -o DIR",
		Short: "Write each Kage draw of a recorded frame as a scene",
		Long: `Replay a tape, and write each draw with one of the game's own Kage shaders in the
frame after a tick as a scene, with its real vertices, uniforms and images.

The engine draws in an Xvfb of its own or, if that is not installed, on the display.`,
		Example: "  reprise shader capture glitch.tape --at 1200 --pixel 310,88 -o scenes",
		Args:    wantArgs(1, 1),
	}
	game := gameFlags{out: out}
	game.addForTape(cmd.Flags())
	var o capture.Options
	var pixel pixelFlag
	at := cmd.Flags().Int64("at", 0, "the frame drawn after this `TICK`")
	cmd.Flags().StringVarP(&o.Folder, "output", "o", "scenes", "write into this `DIR`")
	cmd.Flags().Var(&pixel, "pixel", "keep only the draws that write to this pixel of their target")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *at < 1 {
			return errors.New("name the frame with --at TICK, from 1")
		}
		if o.Tick, o.Launch = wire.Tick(*at), out.launch(); pixel.given {
			o.Pixel = &pixel.Point
		}
		return withTape(args[0], func(t *tape.Tape) error {
			if _, err := shader.Renderer(cmd.Context()); err != nil {
				return err
			}
			built, err := game.buildFor(cmd.Context(), t)
			if err != nil {
				return err
			}
			var d shader.Debugger
			defer d.Close()
			result, err := capture.Run(cmd.Context(), &d, built, t, o)
			if err != nil {
				return err
			}
			return out.answer(out.stdout, result, func(w io.Writer) { printCapture(w, result, pixel) })
		})
	}
	return cmd
}

func printCapture(w io.Writer, r *capture.Result, pixel pixelFlag) {
	for _, s := range r.Scenes {
		target := "an image"
		if s.Screen {
			target = "the screen"
		}
		text := fmt.Sprintf("%s: %s, drawn by %s:%d onto %s (%d×%d)", s.Scene, filepath.Base(s.Shader), s.File, s.Line, target, s.Size[0], s.Size[1])
		if s.Pixel != nil && s.Pixel.Point() != pixel.Point {
			text += fmt.Sprintf(", where the pixel is %d,%d", s.Pixel[0], s.Pixel[1])
		}
		fmt.Fprintln(w, term.Safe(text))
	}
	switch {
	case len(r.Scenes) > 0:
	case pixel.given:
		fmt.Fprintf(w, "no shader of the game's own writes to pixel %d,%d in the frame after tick %d\n", pixel.X, pixel.Y, r.Tick)
	default:
		fmt.Fprintf(w, "the frame after tick %d uses no shader of the game's own\n", r.Tick)
	}
}
