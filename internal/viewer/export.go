package viewer

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/wire"
)

// exported is one page that needs no server and runs no script.
type exported struct {
	Title string
	Style template.CSS

	Findings    []*findingsPane
	Shots       []*shot
	Differences *differencesPane
	Entries     *entriesPane
	Crash       *crashPane
	Pictures    []*shaderPicturePane
	// Gaps say what could not be put in.
	Gaps []string
}

// Export writes the Subject's findings or crash as one file of HTML. It returns what
// had to be left out, such as pictures where the game cannot be built.
func (v *Viewer) Export(ctx context.Context, w io.Writer) (gaps []string, err error) {
	style, _ := embedded.ReadFile("assets/viewer.css") // it is there
	e, s := &exported{Style: template.CSS(style)}, v.subject
	var names []string
	for _, r := range v.runs {
		names = append(names, r.Title())
	}
	switch {
	case s.Compare:
		e.Title, err = strings.Join(names, " and "), v.exportPair(ctx, e)
	case len(s.Crashes) > 0:
		e.Title, err = filepath.Base(s.Crashes[0]), v.exportCrash(ctx, e)
	case len(s.Scenes) > 0:
		e.Title, err = filepath.Base(s.Scenes[0]), v.exportScenes(ctx, e)
	default:
		e.Title, err = strings.Join(append(names, "findings"), ": "), v.exportFindings(ctx, e)
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	return e.Gaps, exportTemplates().ExecuteTemplate(w, "export", e)
}

func arguments[N ~int | ~int64](name string, value N) query {
	return query{url.Values{name: {fmt.Sprint(value)}}}
}

// miss notes a failure that leaves the rest worth having, and reports whether there was one.
func (e *exported) miss(what string, err error) bool {
	if err != nil {
		e.Gaps = append(e.Gaps, fmt.Sprintf("%s: %v", what, err))
	}
	return err != nil
}

// develop gives shots their pictures, and returns those that have one.
func (v *Viewer) develop(ctx context.Context, e *exported, shots ...*shot) (developed []*shot) {
	for _, s := range shots {
		if r := v.runAt(s.Run); r != nil && r.IsTape() {
			p, err := r.film.exact(ctx, wire.Tick(s.Tick))
			if e.miss("no pictures of "+r.Title(), err) {
				break
			}
			s.PNG, developed = p.png, append(developed, s)
		}
	}
	return developed
}

func (v *Viewer) exportPair(ctx context.Context, e *exported) error {
	pane, err := v.verdictPane(ctx, query{})
	if err != nil {
		return err
	}
	e.Findings = append(e.Findings, pane)
	parting, err := v.parting(ctx, query{})
	if err != nil || parting.Tick == nil || len(v.runs) < 2 {
		return err
	}
	q := arguments("tick", *parting.Tick)
	runs, ticks, err := v.sides(ctx, *parting.Tick)
	if err != nil {
		return err
	}
	e.Shots = v.develop(ctx, e, &shot{Run: runs[0].ID, Tick: ticks[0], Caption: "a: " + runs[0].Title()}, &shot{Run: runs[1].ID, Tick: ticks[1], Caption: "b: " + runs[1].Title()})
	if runs[0].Engine != Widelands {
		e.Differences, err = v.differences(ctx, q)
		e.miss("no list of differences", err)
	}
	e.Entries, err = v.pairedEntries(ctx, q)
	e.miss("no entries", err)
	return nil
}

func (v *Viewer) exportCrash(ctx context.Context, e *exported) (err error) {
	if e.Crash, err = v.crash(ctx, query{}); err != nil {
		return err
	}
	if e.Crash.One == nil {
		return errors.New("there is no crash to export")
	}
	e.Crash.One.Strip = v.develop(ctx, e, e.Crash.One.Strip...)
	return nil
}

func (v *Viewer) exportScenes(ctx context.Context, e *exported) error {
	for i := range v.subject.Scenes {
		q := arguments("scene", i)
		pane, err := v.shaderCheck(ctx, q)
		if err != nil {
			return err
		}
		_, s, err := v.sceneOf(q)
		if err != nil {
			return err
		}
		_, texts := shaderTexts(s)
		pane.addCode(mostCards, func(file string, line int) *code { return excerpt(file, languageOf(s), texts[file], line) })
		e.Findings = append(e.Findings, pane)
		if picture, err := v.shaderPicture(ctx, q); !e.miss("no picture", err) {
			e.Pictures = append(e.Pictures, picture)
		}
	}
	return nil
}

func (v *Viewer) exportFindings(ctx context.Context, e *exported) error {
	r := v.runAt(0)
	if r != nil && r.IsTape() && len(v.subject.Findings) == 0 {
		if _, err := r.survey.get(ctx); err != nil {
			return err
		}
	}
	found := v.findingsOf(r)
	if len(found) == 0 {
		return errors.New("there is no finding or crash to export; name a crash, two runs that differ, a scene, or the --json of check")
	}
	pane := newFindingsPane(report{Findings: found}, r)
	pane.addCode(mostCards, func(file string, line int) *code { return v.codeAt(ctx, r, file, line) })
	if e.Findings = append(e.Findings, pane); found[0].Tick != nil && found[0].Kind != finding.Divergence {
		e.Shots = v.develop(ctx, e, &shot{Tick: *found[0].Tick})
	}
	return nil
}
