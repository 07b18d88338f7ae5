package zeroad_test

import (
	"encoding/json"
	"io"
	"slices"
	"testing"

	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/zeroad"
	"github.com/reprise/reprise/internal/zeroad/dump"
)

// fuzzReader gives mutations of the seeds to all that reads them. Whatever is
// answered must be valid JSON, and no file may differ from itself.
func fuzzReader(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		files, err := zeroad.Open(source.FromBytes("file", []byte(content)))
		if err != nil {
			return
		}
		valid := func(result any) {
			if _, err := json.Marshal(result); err != nil {
				t.Fatal(err)
			}
		}
		if info, err := zeroad.Describe(t.Context(), files); err == nil {
			valid(info)
			info.WriteText(io.Discard)
		}
		if p, err := files.Profile(); err == nil {
			p.WriteSVG(io.Discard)
		}
		_, _ = files.List(t.Context(), timeline.Always, func(e zeroad.Entry) { valid(e); _ = e.String() })
		for _, seed := range seeds {
			for _, pair := range [][2]string{{seed, content}, {content, seed}} {
				if v, err := diffBytes(t, pair[0], pair[1]); err == nil {
					valid(v)
				}
			}
		}
		if v, err := diffBytes(t, content, content); err == nil && len(v.Findings) > 0 {
			t.Fatalf("a file differs from itself: %+v", v.Findings)
		}
	})
}

func aiWorld() *world {
	w := newWorld(3)
	withAI(w, 1, jsObject(property{"type", jsString("walk")}))
	return w
}

func FuzzBinaryDump(f *testing.F) { fuzzReader(f, newWorld(3).binary(), aiWorld().binary()) }
func FuzzTextDump(f *testing.F) {
	fuzzReader(f, newWorld(3).text(), aiWorld().text(), aiWorld().binary())
}
func FuzzCommands(f *testing.F) { fuzzReader(f, commands(0)[:len(startLine)+400]) }
func FuzzOutput(f *testing.F)   { fuzzReader(f, replayOutput(7), replayOutput(7)+unixCrash) }
func FuzzProfile(f *testing.F)  { fuzzReader(f, profileText()) }
func FuzzLogs(f *testing.F)     { fuzzReader(f, htmlLog, unixCrash, windowsCrash) }

// FuzzOutline checks that decoding only what differs finds all that decoding everything does.
func FuzzOutline(f *testing.F) {
	for _, fault := range []func(*world){wound, func(w *world) { withAI(w, 1) }, func(w *world) { w.set(3, "Health", health(jsObject(), 2)) }} {
		w := newWorld(3)
		fault(w)
		f.Add(w.binary())
	}
	base := newWorld(3).binary()
	f.Fuzz(func(t *testing.T, other string) {
		b, err := dump.ParseBinary(other)
		if err != nil {
			return
		}
		must := func(s *dump.State, err error) *timeline.Node {
			if err != nil {
				t.Fatal(err)
			}
			return s.Root
		}
		x, errX := dump.Skim(base)
		y, errY := dump.Skim(other)
		if errX != nil || errY != nil {
			t.Fatal(errX, errY)
		}
		components := func(a, b *timeline.Node) (paths []string) {
			for _, d := range timeline.Diff(a, b) {
				if d.Change != timeline.Reordered || len(d.Steps) > 2 {
					paths = append(paths, d.Path)
				}
			}
			slices.Sort(paths)
			return paths
		}
		if got, want := components(must(x.Against(y)), must(y.Against(x))), components(must(dump.ParseBinary(base)), b.Root); !slices.Equal(got, want) {
			t.Fatalf("outlines differ in %q, whole trees in %q", got, want)
		}
	})
}
