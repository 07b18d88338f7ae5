package vet_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
)

var (
	files       = []string{"main.go", "lookalikes.go", "sim/maps.go", "sim/sim.go"}
	wantComment = regexp.MustCompile(`// want (\S+)`)
)

// wanted lists the marked lines as "file:line kind".
func wanted(t *testing.T, game gametest.Shell) (places []string) {
	for _, file := range files {
		for i, line := range strings.Split(game.Read(t, file), "\n") {
			if m := wantComment.FindStringSubmatch(line); m != nil {
				places = append(places, fmt.Sprintf("%s:%d %s", file, i+1, m[1]))
			}
		}
	}
	return places
}

func found(t *testing.T, r gametest.Result) (places []string) {
	for _, f := range gametest.JSON[gametest.Report](t, r).Findings {
		places = append(places, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Kind))
	}
	return places
}

func compare(t *testing.T, got, want []string) {
	t.Helper()
	for _, place := range want {
		if !slices.Contains(got, place) {
			t.Errorf("missed %s", place)
		}
	}
	for i, place := range got {
		if !slices.Contains(want, place) || slices.Index(got, place) != i {
			t.Errorf("false alarm or repeat at %s", place)
		}
	}
}

func TestEachHazardIsNamedAndNothingElse(t *testing.T) {
	game := gametest.Module(t, "testdata/game")
	result := game.Run(t, "vet", "--json", ".").Want(t, 1, "rand.IntN decides shake, which is only kept, drawn or logged")
	compare(t, found(t, result), wanted(t, game))

	line := func(text string) int { return game.Line(t, "main.go", text) }
	text := game.Run(t, "vet", ".").Want(t, 1, fmt.Sprintf("    also main.go:%d: Game.Draw changes g.camera", line("g.camera.add(")), "reached by Game.Draw > lookalikes.draw")
	if causes := strings.Count(text.Stdout, ": float-arch: "); causes != 2 {
		t.Errorf("got %d findings of float-arch, want one for fusing and one for package math", causes)
	}
}

func TestUnderGoVet(t *testing.T) {
	game := gametest.Module(t, "testdata/game")
	result := game.Exec(t, "go", "vet", "-vettool="+gametest.Binary(t), "./...").Want(t, 1)
	var got []string
	for _, m := range regexp.MustCompile(`(?m)^(\S+\.go):(\d+):\d+: ([a-z-]+):`).FindAllStringSubmatch(result.Stderr, -1) {
		got = append(got, fmt.Sprintf("%s:%s %s", strings.TrimPrefix(filepath.Clean(m[1]), game.Dir+"/"), m[2], m[3]))
	}
	compare(t, got, wanted(t, game))
}

func TestFixesCompileAndMend(t *testing.T) {
	game := gametest.Module(t, "testdata/game")
	game.Write(t, "sim/sim.go", strings.ReplaceAll(game.Read(t, "sim/sim.go"), "\n", "\r\n"))
	game.Edit(t, "sim/sim.go", "\tw.others()", "\tw.others()\r\n\tfor _, u := range w.Units { w.Seed = w.Seed*3 + u.HP }")
	game.Run(t, "vet", "--fix").Want(t, 1, "more were fixed")
	var left []string
	for _, place := range found(t, game.Run(t, "vet", "--json").Want(t, 1)) { // which it does only if the game compiles
		if _, kind, _ := strings.Cut(place, " "); slices.Contains([]string{"map-order", "sort-ties", "float-arch"}, kind) {
			left = append(left, place)
		}
	}
	compare(t, left, []string{
		fmt.Sprintf("sim/maps.go:%d map-order", game.Line(t, "sim/maps.go", "slices.Collect(")),
		fmt.Sprintf("lookalikes.go:%d float-arch", game.Line(t, "lookalikes.go", "1.5)")),
		fmt.Sprintf("sim/sim.go:%d float-arch", game.Line(t, "sim/sim.go", "math.Exp(")),
	})
	if fixed := game.Read(t, "sim/sim.go"); strings.Count(fixed, "\n") != strings.Count(fixed, "\r\n") {
		t.Error("the fixes changed the line ends")
	}
}

func TestRootsAndBadInput(t *testing.T) {
	game := gametest.Module(t, "testdata/game")
	game.Run(t, "vet", "./sim").Want(t, 2, "no Update to start from")
	game.Edit(t, "sim/sim.go", "func (w *World) forget", "//reprise:update\nfunc (w *World) forget")
	game.Run(t, "vet", "./sim").Want(t, 1, "1 hazard in the 1 function reached from World.forget")
	game.Run(t, "vet", "./sim", "--skip", "goroutine-order").Want(t, 0, "0 hazards")
	game.Run(t, "vet", "--skip", "maps").Want(t, 2, `no kind "maps"`)
	game.Run(t, "vet", "./nowhere").Want(t, 2, "nowhere")
	game.Edit(t, "sim/sim.go", "w.others()", "w.other()")
	game.Run(t, "vet", "./sim").Want(t, 2, "does not build", "w.other undefined")
}
