package walk

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/reprise/reprise/internal/wire"
)

// localValues knows where the values lie that Options.Local names. They are
// found anew before each walk, and by address, so that a unit's Selected is left
// out by whichever pointer the unit is reached.
type localValues struct {
	holes map[hole]bool
	// inMaps has what is left of the paths that lead into each map. Its entries
	// have no addresses, so local values are cleared in the copies of Entries.
	inMaps map[unsafe.Pointer][]wire.Path
	// misspelt says, for a path, which struct lacked which field.
	misspelt map[string]string
	found    map[string]bool
}

type hole struct {
	plan *Plan
	at   unsafe.Pointer
}

// findLocal prepares a walk, and returns what to call when it has ended.
func (w *Walker) findLocal() (done func()) {
	if len(w.localPaths) == 0 {
		return func() {}
	}
	if w.local.holes == nil {
		w.local.holes, w.local.inMaps = map[hole]bool{}, map[unsafe.Pointer][]wire.Path{}
	}
	for _, path := range w.localPaths {
		if last := len(path) - 1; last > 0 && path[last] == wire.Wildcard {
			path = path[:last]
		}
		w.pursue(path, pursuit{
			reach: func(p *Plan, at unsafe.Pointer, copied bool) {
				if !copied {
					w.local.holes[hole{p, at}] = true
				}
			},
			pass:     func(p *Plan) { p.holed = true },
			enterMap: func(m unsafe.Pointer, rest wire.Path) { w.local.inMaps[m] = append(w.local.inMaps[m], rest) },
		})
	}
	return func() {
		clear(w.local.holes)
		clear(w.local.inMaps)
	}
}

func (w *Walker) isLocal(p *Plan, at unsafe.Pointer) bool {
	return len(w.local.holes) > 0 && w.local.holes[hole{p, at}]
}

// aroundHoles is values for a plan that may hold, or be, a local value.
func (w *Walker) aroundHoles(p *Plan, first unsafe.Pointer, count int) {
	for i := range uintptr(count) {
		switch at := unsafe.Add(first, i*p.size); {
		case w.isLocal(p, at):
		case p.Shape == Struct:
			for _, f := range p.Fields {
				if field := unsafe.Add(at, f.Offset); !w.isLocal(f.Plan, field) {
					w.values(f.Plan, field, 1)
				}
			}
		case p.Shape == Array:
			w.values(p.Elem(), at, p.Type.Len())
		default:
			w.wholeValues(p, at, 1)
		}
	}
}

// clearLocal clears what is local in the copy of an entry of the map m.
func (w *Walker) clearLocal(p *Plan, m, key, elem unsafe.Pointer) {
	for _, path := range w.local.inMaps[m] {
		if path[0] != wire.Wildcard && path[0] != keyStep(p.Key(), key) {
			continue
		}
		eraser := pursuit{walker: w, inCopyOnly: true, reach: func(p *Plan, at unsafe.Pointer, _ bool) { valueAt(p, at).SetZero() }}
		eraser.follow(p.Elem(), elem, path[1:], true)
	}
}

// Misspelt returns, for each path that was followed and led nowhere, why.
func (w *Walker) Misspelt() (reasons []string) {
	for path, why := range w.local.misspelt {
		if !w.local.found[path] {
			reasons = append(reasons, path+": "+why)
		}
	}
	slices.Sort(reasons)
	return reasons
}

// pursuit follows one path through the state.
type pursuit struct {
	// reach is given each value at the end; copied says that it is part of the
	// copy of a map's entry.
	reach func(p *Plan, at unsafe.Pointer, copied bool)
	// pass and enterMap, if not nil, are told of what lies on the way.
	pass       func(p *Plan)
	enterMap   func(m unsafe.Pointer, rest wire.Path)
	inCopyOnly bool

	walker *Walker
	found  bool
	lacks  string
}

// pursue starts at the variable that the path names, or else at the game value.
func (w *Walker) pursue(path wire.Path, p pursuit) {
	p.walker = w
	var game hole
	isVariable := false
	w.Roots(func(f Field, at unsafe.Pointer) {
		if f.Name == "" {
			game = hole{f.Plan, at}
		} else if len(path) >= 2 && isQualified(f.Name, path[0], path[1]) {
			isVariable = true
			p.follow(f.Plan, at, path[2:], false)
		}
	})
	if !isVariable && game.plan != nil {
		p.follow(game.plan, game.at, path, false)
	}
	if w.local.found == nil {
		w.local.found, w.local.misspelt = map[string]bool{}, map[string]string{}
	}
	if p.found {
		w.local.found[path.String()] = true
	} else if p.lacks != "" {
		w.local.misspelt[path.String()] = p.lacks
	}
}

func isQualified(name, pkg, variable string) bool {
	return len(name) == len(pkg)+1+len(variable) && strings.HasPrefix(name, pkg) && strings.HasSuffix(name, variable) && name[len(pkg)] == '.'
}

func (s *pursuit) follow(p *Plan, at unsafe.Pointer, path wire.Path, copied bool) {
	if len(path) == 0 {
		s.found = true
		s.reach(p, at, copied)
		return
	}
	if s.inCopyOnly && p.Shape != Struct && p.Shape != Array {
		return
	}
	switch p.Shape {
	case Pointer:
		if to := *(*unsafe.Pointer)(at); to != nil && p.Elem() != p {
			s.follow(p.Elem(), to, path, false)
		}
	case Interface:
		if dynamic, held := p.Dynamic(at); dynamic != nil {
			s.follow(dynamic, held, path, copied && !dynamic.boxed)
		}
	case Struct:
		s.followField(p, at, path, copied)
	case Array:
		s.passes(p)
		s.followElements(p.Elem(), at, p.Type.Len(), path, copied)
	case Slice:
		header := *(*[]byte)(at)
		s.followElements(p.Elem(), unsafe.Pointer(unsafe.SliceData(header)), len(header), path, false)
	case Map:
		s.followEntries(p, at, path)
	case Skipped:
		s.found = true
	default:
		s.lacks = p.Type.String() + " has no " + path[0]
	}
}

func (s *pursuit) passes(p *Plan) {
	if s.pass != nil {
		s.pass(p)
	}
}

func (s *pursuit) followField(p *Plan, at unsafe.Pointer, path wire.Path, copied bool) {
	s.passes(p)
	for _, f := range p.Fields {
		if f.Name == path[0] || path[0] == wire.Wildcard {
			if s.follow(f.Plan, unsafe.Add(at, f.Offset), path[1:], copied); f.Name == path[0] {
				return
			}
		}
	}
	switch declared, ok := p.Type.FieldByName(path[0]); {
	case path[0] == wire.Wildcard:
	case !ok:
		s.lacks = p.Type.String() + " has no field " + path[0]
		if near, ok := p.Type.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, path[0]) }); ok {
			s.lacks += ", but has " + near.Name
		}
	case len(declared.Index) > 1: // promoted from an embedded field
		s.followField(p, at, append(wire.Path{p.Type.Field(declared.Index[0]).Name}, path...), copied)
	default: // a handle, which is left out anyway
		s.found = true
	}
}

func (s *pursuit) followElements(elem *Plan, first unsafe.Pointer, count int, path wire.Path, copied bool) {
	from, to := 0, count
	if path[0] != wire.Wildcard {
		i, err := strconv.Atoi(strings.Trim(path[0], "[]"))
		if err != nil {
			s.lacks = "a list has no " + path[0] + "; write [*] for each of its elements"
			return
		}
		from, to = max(i, 0), min(i+1, count)
	}
	s.passes(elem)
	for i := from; i < to; i++ {
		s.follow(elem, unsafe.Add(first, uintptr(i)*elem.size), path[1:], copied)
	}
}

func (s *pursuit) followEntries(p *Plan, at unsafe.Pointer, path wire.Path) {
	if s.enterMap != nil {
		s.enterMap(*(*unsafe.Pointer)(at), path)
	}
	key, elem := reflect.New(p.Type.Key()), reflect.New(p.Type.Elem())
	for it := mapAt(p, at).MapRange(); it.Next(); {
		key.Elem().SetIterKey(it)
		if path[0] == wire.Wildcard || path[0] == keyStep(p.Key(), key.UnsafePointer()) {
			elem.Elem().SetIterValue(it)
			s.follow(p.Elem(), elem.UnsafePointer(), path[1:], true)
		}
	}
}
