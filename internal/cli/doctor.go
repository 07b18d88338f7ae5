package cli

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/cache"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/shader/gl"
	"github.com/reprise/reprise/internal/system"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/xvfb"
	"github.com/reprise/reprise/internal/zeroad"
)

// need is something that reprise wants of a machine.
type need struct {
	Name     string `json:"name"`
	For      string `json:"for"`
	Required bool   `json:"required"`
	OK       bool   `json:"ok"`
	Detail   string `json:"detail"` // what was found, or what is wrong
	Remedy   string `json:"remedy,omitempty"`

	look func(context.Context) (string, error)
}

func needs() []need {
	return []need{
		// One line a need.
		{Name: "go", For: "building games", Required: true, look: lookForGo, Remedy: "install Go " + instrument.OldestGo[2:] + " or later"},
		{Name: "cache", For: "built games", Required: true, look: lookForCache, Remedy: "set " + cache.Env + " to a folder that you can write"},
		{Name: "git", For: "--rev, and keeping committed assets off tapes", look: program("git"), Remedy: "apt install git"},
		{Name: "display", For: "windows; headless commands need none", look: lookForDisplay, Remedy: "use a desktop, or xvfb-run"},
		{Name: "Xvfb", For: "--frames, --gif and the viewer's pictures, where there is no display", look: program("Xvfb"), Remedy: xvfb.Install},
		{Name: "C compiler", For: "Ebitengine 2.8 and 2.9, and --race", look: program("cc"), Remedy: "apt install gcc libgl1-mesa-dev xorg-dev libasound2-dev pkg-config"},
		{Name: "Wine", For: "tapes from Windows that do not replay here", look: lookForEmulator(system.System{OS: "windows", Arch: "amd64"}), Remedy: "apt install wine wine64"},
		{Name: "Node", For: "tapes from a browser that do not replay here", look: lookForEmulator(system.Browser), Remedy: "apt install nodejs"},
		{Name: "qemu-user", For: "tapes from linux/arm64 that do not replay here", look: lookForEmulator(system.System{OS: "linux", Arch: "arm64"}), Remedy: "apt install qemu-user libc6-arm64-cross"},
		{Name: "OpenGL", For: "the shader debugger", look: lookForOpenGL, Remedy: gl.Install},
		{Name: "0 A.D.", For: "replay and check of a commands.txt", look: lookForZeroAD, Remedy: "apt install 0ad"},
	}
}

func program(name string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", errors.New(name + " is not on the PATH")
		}
		return path, nil
	}
}

func lookForGo(ctx context.Context) (string, error) {
	if _, err := program("go")(ctx); err != nil {
		return "", err
	}
	out, err := exec.CommandContext(ctx, "go", "env", "GOVERSION").Output()
	found := strings.TrimSpace(string(out))
	if err == nil && version.IsValid(found) && version.Compare(found, instrument.OldestGo) < 0 {
		err = errors.New(found + " is too old")
	}
	return found, err
}

func lookForCache(context.Context) (string, error) {
	dir, err := cache.Dir()
	if err != nil {
		return "", err
	}
	probe, err := os.MkdirTemp(dir, "probe")
	if err != nil {
		return "", err
	}
	return dir, os.Remove(probe)
}

func lookForDisplay(context.Context) (string, error) {
	if !hasDisplay() {
		return "", errors.New("DISPLAY is not set")
	}
	return os.Getenv("DISPLAY"), nil
}

func newDoctor(out *output) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Tell what is missing on this machine, and how to get it",
		Long:  "Tell what is missing on this machine, and how to get it. It exits 2 only if games cannot be built.",
		Args:  wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			result := struct {
				finding.Report
				Needs []need `json:"needs"`
			}{Needs: needs()}
			for i := range result.Needs {
				n := &result.Needs[i]
				detail, err := n.look(cmd.Context())
				if n.OK, n.Detail = err == nil, detail; n.OK {
					n.Remedy = ""
				} else if n.Detail = err.Error(); n.Required {
					out.status = StatusFailed
				}
			}
			return out.answer(out.stdout, &result, func(w io.Writer) {
				for _, n := range result.Needs {
					n.writeText(w)
				}
			})
		},
	}
}

func (n need) writeText(w io.Writer) {
	if n.OK {
		fmt.Fprintf(w, "%s %-12s %s\n", term.Paint(w, term.Green, "ok     "), n.Name, term.Safe(n.Detail))
		return
	}
	fmt.Fprintf(w, "%s %-12s %s\n%21sneeded for %s\n%21[4]s%[6]s\n", term.Paint(w, term.Red, "missing"), n.Name, term.Safe(n.Detail), "", n.For, n.Remedy)
}

func lookForEmulator(s system.System) func(context.Context) (string, error) {
	return func(context.Context) (string, error) {
		how, err := howToRun(s)
		return s.String() + " runs " + how, err
	}
}

func lookForZeroAD(context.Context) (string, error) {
	path, err := zeroad.Game{}.Find()
	if err != nil {
		return "", errors.New("pyrogenesis is not on the PATH")
	}
	return path, nil
}

// lookForOpenGL is doctor's question, which prints the remedy on a line of its own.
func lookForOpenGL(ctx context.Context) (string, error) {
	renderer, err := shader.Renderer(ctx)
	if err != nil {
		return "", errors.New(strings.TrimSuffix(err.Error(), "; "+gl.Install))
	}
	return renderer, nil
}
