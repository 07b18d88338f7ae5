package walk

import (
	"reflect"

	"github.com/reprise/reprise/internal/wire"
)

// Unrestricted returns a Walker of the same roots that heeds no recording's
// schema, and so sees the fields that were added since. Its hashes leave out local.
func (w *Walker) Unrestricted(local []wire.Path) *Walker { return w.Under(nil, local) }

// Under is Unrestricted, but heeds the schema that is given, unless that is nil.
func (w *Walker) Under(schema []wire.Struct, local []wire.Path) *Walker {
	all := New(w.roots, Options{Schema: schema, Local: local})
	all.bySerial = w.bySerial
	for t := range w.excluded {
		all.excluded[t] = true
	}
	return all
}

// Exclusions returns how many types have been excluded.
func (w *Walker) Exclusions() int { return len(w.excluded) }

// IsBoxed reports whether an interface holds a pointer to a value of the plan's
// type, rather than the value.
func (p *Plan) IsBoxed() bool { return p.boxed }

// Size returns the size of a value.
func (p *Plan) Size() uintptr { return p.size }

// Other returns the same Walker's plan for another type.
func (p *Plan) Other(t reflect.Type) *Plan { return p.walker.Plan(t) }
