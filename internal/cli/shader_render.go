package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/shader/paint"
	"github.com/reprise/reprise/internal/term"
)

func newShaderRender(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render SCENE -o PNG",
		Short: "Draw a scene into a picture, with NaN in magenta and infinity in cyan",
		Args:  wantArgs(1, 1),
	}
	var picture pictureFlags
	picture.register(cmd, "the picture")
	half := cmd.Flags().Bool("half", false, "compute in half precision, as a phone may")
	return withDebugger(cmd, func(ctx context.Context, d *shader.Debugger, args []string) error {
		if picture.file == "" {
			return errors.New("say where the picture goes, with -o PNG")
		}
		dr, err := picture.open(ctx, d, args[0])
		if err != nil {
			return err
		}
		render := dr.Render
		if *half {
			render = dr.RenderHalf
		}
		drawn, err := render(ctx)
		if err != nil {
			return err
		}
		if err := picture.write(paint.Zoom(drawn.Image(), picture.zoom)); err != nil {
			return err
		}
		return out.answer(out.stdout, &probeResult{Picture: picture.file}, func(w io.Writer) { fmt.Fprintln(w, "wrote", term.Safe(picture.file)) })
	})
}
