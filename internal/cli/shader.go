package cli

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/shader/gl"
	"github.com/reprise/reprise/internal/shader/paint"
	"github.com/reprise/reprise/internal/shader/scene"
)

func newShader(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "shader",
		Short: "Debug a GLSL or Kage shader on real OpenGL",
		Long: `Debug a GLSL or Kage shader on real OpenGL, with no window and no GPU needed.

A SCENE is a JSON file that describes one draw:

  {"vertex": "a.vert", "fragment": "a.frag", "defines": {"DECAL": "1"}, "size": [64,64],
   "attributes": {"a_vertex": [[-1,-1,0],[1,-1,0],[0,1,0]]},
   "uniforms": {"sunDir": [0,-1,0]}, "textures": {"baseTex": "grass.png"}}

  {"kage": "a.kage", "size": [65,65], "uniforms": {"Radius": 32}, "images": ["a.png"]}

Pixels count from the top left, from 0.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newShaderCheck(out), newShaderProbe(out), newShaderBisect(out), newShaderRender(out), newShaderWatch(out), newShaderCapture(out))
	return cmd
}

// withDebugger gives a command the flags that every use of OpenGL has, and runs it with a Debugger.
func withDebugger(cmd *cobra.Command, run func(ctx context.Context, d *shader.Debugger, args []string) error) *cobra.Command {
	d := &shader.Debugger{Defines: scene.Defines{}}
	defines := cmd.Flags().StringArrayP("define", "D", nil, "define a macro, as `NAME[=VALUE]`, over the scene's own")
	cmd.Flags().StringArrayVarP(&d.Undefined, "undefine", "U", nil, "leave the macro `NAME` undefined")
	cmd.Flags().DurationVar(&d.Timeout, "timeout", gl.DefaultTimeout, "stop a draw that takes longer")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if d.Timeout <= 0 {
			return errors.New("--timeout must be more than 0")
		}
		for _, define := range *defines {
			name, value, given := strings.Cut(define, "=")
			if !given {
				value = "1"
			}
			if err := d.Defines.Set(name, value); err != nil {
				return err
			}
		}
		defer d.Close()
		return run(cmd.Context(), d, args)
	}
	return cmd
}

// pixelFlag is X,Y.
type pixelFlag struct {
	image.Point
	given bool
}

func (p *pixelFlag) String() string { return "" }
func (p *pixelFlag) Type() string   { return "X,Y" }

func (p *pixelFlag) Set(text string) error {
	x, y, _ := strings.Cut(strings.Trim(text, "[]() "), ",")
	var xErr, yErr error
	p.X, xErr = strconv.Atoi(strings.TrimSpace(x))
	p.Y, yErr = strconv.Atoi(strings.TrimSpace(y))
	if p.given = true; xErr != nil || yErr != nil {
		return errors.New("a pixel is two whole numbers, such as 12,26")
	}
	return nil
}

// pictureFlags say where a picture goes.
type pictureFlags struct {
	file string
	zoom int
}

func (p *pictureFlags) register(cmd *cobra.Command, what string) {
	cmd.Flags().StringVarP(&p.file, "output", "o", "", "write "+what+" to this `PNG`")
	cmd.Flags().IntVar(&p.zoom, "zoom", 1, "enlarge each pixel of the picture `N` times")
}

// check refuses a zoom past the limit, and an output that would replace one of a scene's own files.
func (p *pictureFlags) check(s *scene.Scene) error {
	if most := 2 * scene.MaxSide / max(s.Size[0], s.Size[1]); p.zoom < 1 || p.zoom > most {
		return fmt.Errorf("--zoom must be from 1 to %d for a scene of this size", most)
	}
	output, err := os.Stat(p.file)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to replace
	}
	for _, name := range shader.Sources(s) {
		if input, err := os.Stat(name); err == nil && os.SameFile(input, output) {
			return fmt.Errorf("-o %s would replace a file of the scene; choose another name", p.file)
		}
	}
	return nil
}

func (p *pictureFlags) write(picture image.Image) error {
	data, err := paint.PNG(picture)
	if err != nil {
		return err
	}
	return replace.Bytes(p.file, data)
}

// open opens a scene whose picture may be written.
func (p *pictureFlags) open(ctx context.Context, d *shader.Debugger, name string) (*shader.Draw, error) {
	dr, err := d.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	return dr, p.check(dr.Scene)
}
