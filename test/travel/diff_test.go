package travel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
)

type diff struct {
	gametest.Report
	First  string `json:"differed_first"`
	Count  int    `json:"difference_count"`
	Spread []struct {
		Tick  int
		Count int `json:"difference_count"`
	}
}

// Each step builds on the module as the one before left it, which spares builds.
func TestTwins(t *testing.T) {
	sh := gametest.Module(t, "testdata/twins")
	record := func(name, key string, args ...string) gametest.Result {
		sh.Write(t, "keys.txt", "20 press "+key+"\n")
		return sh.Run(t, append([]string{"record", "--headless", "--ticks", "50", "--script", "keys.txt", "-o", name, ".", "--"}, args...)...)
	}
	compare := func(t *testing.T, a, b, want string, flags ...string) diff {
		t.Helper()
		d := gametest.JSON[diff](t, sh.Run(t, append([]string{"diff", a, b, "--json"}, flags...)...).Want(t, 1))
		f := d.Findings[0]
		comment := ""
		if f.File != "" {
			_, comment, _ = strings.Cut(strings.Split(sh.Read(t, f.File), "\n")[f.Line-1], "// ")
		}
		if got := fmt.Sprintf("tick %d, %s, %d differences, by %s, line %s", *f.Tick, f.Path, d.Count, d.First, comment); got != want {
			t.Errorf("got  %s\nwant %s\n%+v", got, want, f)
		}
		return d
	}
	commit := func(name string) {
		for _, args := range [][]string{{"init", "-q"}, {"add", "go.*", "main.go"}, {"commit", "-qm", name}, {"tag", name}} {
			gametest.Tool(t, sh.Dir, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		}
	}
	commit("before")
	record("plain.tape", "Z").Want(t, 0)

	t.Run("the cause is named among its effects, between sparse hashes", func(t *testing.T) {
		record("gust.tape", "G").Want(t, 0)
		compare(t, "plain.tape", "gust.tape", "tick 20, World.Wind, 1001 differences, by input, line gust")
	})
	t.Run("floats have their bits", func(t *testing.T) {
		record("wind.tape", "W").Want(t, 0)
		sh.Run(t, "diff", "plain.tape", "wind.tape").Want(t, 1, "0x3fe0000000000000 vs 0x3fe0000000000001", "plain.tape: made no such write", "press W in wind.tape")
	})
	t.Run("an inserted element is one difference", func(t *testing.T) {
		record("insert.tape", "I").Want(t, 0)
		compare(t, "plain.tape", "insert.tape", "tick 20, World.Units[500], 1 differences, by input, line insert")
	})
	t.Run("a difference of one tick is found", func(t *testing.T) {
		record("flash.tape", "F").Want(t, 0)
		if d := compare(t, "flash.tape", "plain.tape", "tick 20, Flash, 1 differences, by input, line flash"); d.Spread[0].Tick != 21 || d.Spread[0].Count != 0 {
			t.Errorf("the spread is %+v", d.Spread)
		}
	})
	t.Run("chance is told from input", func(t *testing.T) {
		record("one.tape", "Y", "chance").Want(t, 0)
		record("other.tape", "Z", "chance").Want(t, 0)
		compare(t, "one.tape", "other.tape", "tick 33, World.Units[3].X, 1 differences, by seed, line chance")
	})
	t.Run("a crash on one side", func(t *testing.T) {
		record("crash.tape", "C").Want(t, 1)
		sh.Run(t, "diff", "plain.tape", "crash.tape").Want(t, 1, "agree up to tick 19", "crash.tape crashes")
	})
	t.Run("two games are refused", func(t *testing.T) {
		sh.Run(t, "diff", "plain.tape", ledger(t)).Want(t, 2, "only runs of one game")
	})
	t.Run("another architecture is replayed there", func(t *testing.T) {
		record("here.tape", "M").Want(t, 0)
		sh.With("GOARCH=arm64").Run(t, "record", "--headless", "--ticks", "50", "--script", "keys.txt", "-o", "arm.tape", ".").Want(t, 0)
		compare(t, "here.tape", "arm.tape", "tick 20, World.Drift, 1 differences, by architecture, line fused")
	})
	t.Run("local paths are not compared", func(t *testing.T) {
		record("select.tape", "S").Want(t, 0)
		sh.Write(t, "reprise.toml", "[simulation]\nlocal = ['Selected', 'World.Units[*].Shown']\n")
		sh.Run(t, "diff", "plain.tape", "select.tape").Want(t, 0, "no difference", "0 to 50", "the input first differs at tick 20")
		sh.Write(t, "reprise.toml", "[simulation]\nlocal = ['Selected']\n")
		compare(t, "plain.tape", "select.tape", "tick 20, World.Units[7].Shown, 1 differences, by input, line ")
	})
	t.Run("an edit is neither hidden by the index nor taken for the recording", func(t *testing.T) {
		for range 2 { // the second time, no build is looked at
			sh.Run(t, "state", "plain.tape", "World.Wind").Want(t, 0, "World.Wind: 0.75\n")
		}
		sh.Edit(t, "main.go", "gust = 0.25", "gust = 0.75")
		sh.Edit(t, "main.go", "type World struct {", "type World struct { Added int;")
		commit("after")
		sh.Run(t, "state", "plain.tape", "World.Wind").Want(t, 0, "World.Wind: 1.25\n", "not as recorded")
		record("edited.tape", "Z").Want(t, 0)
		d := gametest.JSON[diff](t, sh.Run(t, "diff", "plain.tape", "edited.tape", "--json").Want(t, 1))
		if f := d.Findings[0]; d.First != "build" || *f.Tick < 45 || !strings.Contains(f.Remedy, "--rev-a") {
			t.Errorf("got %+v", d)
		}
	})
	t.Run("each side has its revision, and a field that one lacks is no difference", func(t *testing.T) {
		d := compare(t, "plain.tape", "edited.tape", "tick 45, World.Wind, 1001 differences, by build, line gust", "--rev-a", "before", "--rev-b", "after")
		if len(d.Notes) != 1 || !strings.HasSuffix(d.Notes[0].Message, ": Added") {
			t.Errorf("the notes are %+v", d.Notes)
		}
		compare(t, "edited.tape", "flash.tape", "tick 20, Flash, 1 differences, by input, line flash", "--rev-b", "before")
		sh.Run(t, "diff", "plain.tape", "edited.tape", "--rev-a", "never").Want(t, 2, "revision never")
	})
}
