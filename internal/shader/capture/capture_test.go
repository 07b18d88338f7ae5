package capture_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
	"github.com/reprise/reprise/internal/shader/capture"
	"github.com/reprise/reprise/internal/shader/scene"
)

// addExamples gives the game every Kage shader in the engine's own examples.
func addExamples(t *testing.T, sh gametest.Shell) (count int) {
	engine := strings.TrimSpace(gametest.Tool(t, sh.Dir, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/hajimehoshi/ebiten/v2"))
	names, _ := filepath.Glob(filepath.Join(engine, "examples", "*", "*.go"))
	for _, name := range names {
		text := gametest.Shell{}.Read(t, name)
		if !strings.Contains(text, "\nfunc Fragment(") {
			continue
		}
		if !strings.Contains(text, "//go:build ignore") {
			text = regexp.MustCompile("(?s)`([^`]*func Fragment[^`]*)`").FindStringSubmatch(text)[1]
		}
		sh.Write(t, "shaders/"+strings.TrimSuffix(filepath.Base(name), ".go")+".kage", text)
		count++
	}
	return count
}

func readPicture(t *testing.T, sh gametest.Shell, name string) *image.NRGBA {
	picture, err := png.Decode(strings.NewReader(sh.Read(t, name)))
	if err != nil {
		t.Fatal(err)
	}
	out := image.NewNRGBA(picture.Bounds())
	draw.Draw(out, out.Rect, picture, image.Point{}, draw.Src)
	return out
}

func TestCapture(t *testing.T) {
	sh := gametest.Module(t, "testdata/game")
	examples := addExamples(t, sh)
	sh.Run(t, "record", "--headless", "--ticks", "50", "-o", "run.tape", ".").Want(t, 0)
	take := func(args ...string) capture.Result {
		return gametest.JSON[capture.Result](t, sh.Run(t, append([]string{"shader", "capture", "run.tape", "--json"}, args...)...).Want(t, 0))
	}

	all := take("--at", "30", "-o", "all")
	if examples < 10 || len(all.Scenes) != examples+2 || len(all.Notes) > 0 {
		t.Fatalf("with %d of the engine's shaders, captured %+v", examples, all)
	}
	for _, s := range all.Scenes {
		if s.Difference > 1 || !s.Screen || s.File != "main.go" {
			t.Errorf("captured %+v", s)
		}
	}
	// From the files alone, as a user would; the last draw has all the others under it.
	spark, last := all.Scenes[0], all.Scenes[len(all.Scenes)-1]
	for _, s := range all.Scenes[len(all.Scenes)-2:] {
		sh.Run(t, "shader", "render", s.Scene, "-o", "own.png").Want(t, 0)
		own, engine := readPicture(t, sh, "own.png"), readPicture(t, sh, s.Engine)
		if !slices.EqualFunc(own.Pix, engine.Pix, func(a, b byte) bool { return max(a, b)-min(a, b) <= 1 }) {
			t.Errorf("%s is not drawn as the engine drew it", s.Scene)
		}
	}
	sh.Run(t, "shader", "check", spark.Scene).Want(t, 1, "a_spark.kage:8: shader-nan (confirmed): away becomes NaN", "pixel 8,8")
	line := sh.Line(t, "main.go", "return texel*color")
	sh.Run(t, "shader", "check", last.Scene).Want(t, 1, fmt.Sprintf("main.go.kage:%d: shader-unset (confirmed): uniform Forgotten", line))
	sh.Run(t, "shader", "probe", last.Scene, fmt.Sprint("main.go.kage:", line), "Steps", "--pixel", "1,1").Want(t, 0, "(3, -7)")

	one := take("--at", "45", "-o", "one", "--pixel", "98,99")
	if len(one.Scenes) != 1 || *one.Scenes[0].Pixel != (scene.Pair{2, 3}) || one.Scenes[0].Line != sh.Line(t, "main.go", "corner.DrawTrianglesShader") {
		t.Fatalf("captured %+v", one)
	}
	if got := readPicture(t, sh, one.Scenes[0].Engine).NRGBAAt(31, 31); got != (color.NRGBA{20, 40, 40, 255}) {
		t.Errorf("the game's copy of the frame of tick 40 shows %v", got)
	}
	if discarded := take("--at", "30", "-o", "none", "--pixel", "122,97"); len(discarded.Scenes) != 0 {
		t.Errorf("captured %+v", discarded)
	}
	if left, _ := os.ReadDir(filepath.Join(sh.Dir, "none")); len(left) > 0 {
		t.Errorf("a draw that was not kept left %v", left)
	}
	sh.Run(t, "shader", "capture", "run.tape", "--at", "51").Want(t, 2, "ends at tick 50")
}
