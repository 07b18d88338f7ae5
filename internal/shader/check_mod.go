package shader

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/shader/glsl"
	"github.com/reprise/reprise/internal/shader/mod"
)

// checkMod builds the programs that use a file of the mods that were asked about.
func (d *Debugger) checkMod(ctx context.Context, tree *mod.Tree, o CheckOptions, into *Checked) error {
	programs, err := tree.Programs()
	if err != nil {
		return err
	}
	programs = slices.DeleteFunc(programs, func(p mod.Program) bool {
		files := (&glsl.Files{Read: tree.Read, Resolve: mod.Resolve}).Survey([]string{p.Vertex, p.Fragment}).Files
		return !slices.ContainsFunc(append(files, p.File), tree.Own)
	})
	results := make([]*Checked, len(programs))
	group, ctx := errgroup.WithContext(ctx)
	const mostDrivers = 8 // each holds a copy of the compiler
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), mostDrivers, len(programs)) {
		group.Go(func() (err error) {
			own := &Debugger{Timeout: d.Timeout, Defines: d.Defines, Undefined: d.Undefined}
			defer own.Close()
			for i := int(next.Add(1)) - 1; i < len(programs) && err == nil; i = int(next.Add(1)) - 1 {
				results[i], err = own.checkProgram(ctx, tree, programs[i], o)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, c := range results {
		into.merge(c, "")
	}
	return nil
}

func (d *Debugger) checkProgram(ctx context.Context, tree *mod.Tree, p mod.Program, o CheckOptions) (*Checked, error) {
	info, err := d.gl().Info(ctx)
	if err != nil {
		return nil, err
	}
	f := &family{
		debugger: d, extensions: info.Extensions, files: &glsl.Files{Read: tree.Read, Resolve: mod.Resolve},
		names: stages[string]{p.Vertex, p.Fragment}, fixed: p.Defines,
		inspect: func(units stages[*glsl.Unit], defines glsl.Defines) []fault {
			return unfedStreams(p, units[glsl.Vertex], defines)
		},
	}
	maps.Copy(f.fixed, d.Defines)
	var conditions []string
	for _, s := range p.Streams {
		if _, err := glsl.Holds(cmp.Or(s.If, "1"), nil); err != nil {
			return nil, fmt.Errorf("%s: the stream for %s has if=%q, which is no condition", p.File, s.Attribute, s.If)
		}
		conditions = append(conditions, s.If)
	}
	f.survey = f.files.Survey(f.names[:], conditions...)
	for _, name := range slices.Concat(f.survey.Switches, f.survey.Defaults) {
		if _, fixed := f.fixed[name]; !fixed && !o.OwnOnly && !slices.Contains(slices.Concat(o.Hold, d.Undefined), name) {
			f.toggles = append(f.toggles, newToggle(name, knownValues(p, name), f.survey))
		}
	}
	s := newSweep(f)
	coverage, err := s.run(ctx, p.File, o.Permutations)
	c := &Checked{Report: s.report, Coverage: []Coverage{coverage}, Shaders: 1}
	for i := range c.Findings {
		f := &c.Findings[i]
		f.Path = p.File
		f.Details = append(f.Details, "in program "+p.File+askedBy(p, f.Defines))
	}
	return c, err
}

// knownValues returns a value that the mod gives a name, to stand for them all.
func knownValues(p mod.Program, name string) []string {
	for _, use := range p.Uses {
		if value, ok := use.Defines[name]; ok && value != "0" {
			return []string{value}
		}
	}
	return nil
}

// askedBy says whether the mod's own files give the defines that a fault needs.
func askedBy(p mod.Program, needs map[string]*string) string {
	if len(needs) == 0 {
		return ""
	}
	for _, use := range p.Uses {
		gives := true
		for name, value := range needs {
			gives = gives && (value != nil) == (cmp.Or(use.Defines[name], "0") != "0")
		}
		if gives {
			return "; " + use.File + " asks for that, unless the engine's own defines prevent it"
		}
	}
	return "; no material or effect asks for that, so it is latent unless the engine does"
}

// unfedStreams finds the attributes that a permutation reads and its program has no stream for.
func unfedStreams(p mod.Program, vertex *glsl.Unit, defines glsl.Defines) (found []fault) {
	for _, v := range attributesRead(vertex) {
		why, fed := "no stream feeds it", false
		for _, s := range p.Streams {
			if s.Attribute == v.Name {
				holds, _ := glsl.Holds(cmp.Or(s.If, "1"), defines) // checkProgram has tried each
				why, fed = fmt.Sprintf("its stream is there only if %s", s.If), fed || holds
			}
		}
		if read := vertex.Reads(v)[0].Pos; !fed && !strings.HasPrefix(v.Name, "gl_") {
			found = append(found, fault{key: "attribute " + v.Name, Finding: finding.Finding{
				Kind: finding.ShaderUnfed, File: read.File, Line: read.Line, Name: v.Name,
				Message: fmt.Sprintf("attribute %s is read, but %s", v.Name, why),
			}})
		}
	}
	return found
}
