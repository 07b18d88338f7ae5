package snapshot

import (
	"encoding/binary"
	"encoding/hex"
	"reflect"
	"strconv"
	"strings"
)

// Node is one value of a state. A tree is listed parents first, so that a long
// chain of pointers does not nest a report too deeply to be read.
type Node struct {
	Parent int    `json:"p"`           // index in the list; the root, at 0, has none
	Name   string `json:"n,omitempty"` // a field's, or a map key as Go writes it
	// Kind is nil, bool, int, uint, float32, float64, string, bytes, struct, list,
	// map or ref.
	Kind string `json:"k"`
	Type string `json:"t,omitempty"`
	// Value is a number in decimal (of a float, its bits), a quoted string, bytes
	// in hex, or the index of the first node that holds this same object.
	Value string `json:"v,omitempty"`
}

// Tree decodes bytes that this Encoder made.
func (e *Encoder) Tree(data []byte) []Node {
	d := decoder{encoder: e, rest: data}
	d.value(e.planOf(e.root.Type()), Node{})
	return d.nodes
}

type decoder struct {
	encoder *Encoder
	rest    []byte
	nodes   []Node
	objects []int // the node of each, by number
}

func (d *decoder) take(n int) []byte {
	b := d.rest[:n]
	d.rest = d.rest[n:]
	return b
}

func (d *decoder) count() int { return int(binary.LittleEndian.Uint32(d.take(4))) }

func (d *decoder) word(size int) uint64 {
	var b [8]byte
	copy(b[:], d.take(size))
	return binary.LittleEndian.Uint64(b[:])
}

func (d *decoder) add(n Node, kind, value string) int {
	n.Kind, n.Value = kind, value
	d.nodes = append(d.nodes, n)
	return len(d.nodes) - 1
}

// follows reads a reference, and reports whether its object comes next.
func (d *decoder) follows(n Node, ifNone string) bool {
	switch ref := d.count(); ref {
	case 0:
		d.add(n, ifNone, "")
	case fresh:
		d.objects = append(d.objects, len(d.nodes))
		return true
	default:
		d.add(n, "ref", strconv.Itoa(d.objects[ref-fresh-1]))
	}
	return false
}

func (d *decoder) value(p *plan, n Node) {
	n.Type = p.typ.String()
	switch p.kind {
	case reflect.Invalid:
		d.add(n, "nil", "")
	case reflect.String:
		d.add(n, "string", strconv.Quote(string(d.take(d.count()))))
	case reflect.Pointer:
		if d.follows(n, "nil") {
			d.value(p.elem, n)
		}
	case reflect.Interface:
		if tag := uint32(d.word(4)); tag == 0 {
			d.add(n, "nil", "")
		} else {
			d.value(d.encoder.byTag[tag], n)
		}
	case reflect.Array:
		d.list(p.elem, n, p.typ.Len())
	case reflect.Slice:
		d.list(p.elem, n, d.count())
	case reflect.Map:
		if d.follows(n, "map") {
			d.entries(p, d.add(n, "map", ""))
		}
	case reflect.Struct:
		if p.typ == timeType {
			d.add(n, "int", strconv.FormatInt(int64(d.word(8)), 10))
			return
		}
		parent := d.add(n, "struct", "")
		for _, f := range p.fields {
			d.value(f.plan, Node{Parent: parent, Name: f.name})
		}
	default:
		d.scalar(p, n)
	}
}

func (d *decoder) scalar(p *plan, n Node) {
	size, kind := int(p.size), p.kind.String()
	if p.kind == reflect.Int || p.kind == reflect.Uint {
		size = 8
	}
	switch {
	case p.kind >= reflect.Complex64:
		d.add(n, "bytes", hex.EncodeToString(d.take(size)))
	case p.kind >= reflect.Int && p.kind <= reflect.Int64:
		unused := 64 - 8*size
		d.add(n, "int", strconv.FormatInt(int64(d.word(size))<<unused>>unused, 10))
	case p.kind >= reflect.Uint && p.kind <= reflect.Uint64:
		kind = "uint"
		fallthrough
	default:
		d.add(n, kind, strconv.FormatUint(d.word(size), 10))
	}
}

func (d *decoder) list(elem *plan, n Node, count int) {
	if elem.typ == reflect.TypeOf(byte(0)) {
		d.add(n, "bytes", hex.EncodeToString(d.take(count)))
		return
	}
	parent := d.add(n, "list", "")
	for i := 0; i < count; i++ {
		d.value(elem, Node{Parent: parent})
	}
}

// entries names each entry by the values in its key. A key that is more than one
// value may hold objects that others refer to, so it stays, beside its value.
func (d *decoder) entries(p *plan, parent int) {
	for count := d.count(); count > 0; count-- {
		if isScalar(p.key.kind) || p.key.kind == reflect.String {
			d.value(p.key, Node{})
			last := len(d.nodes) - 1
			name := d.nodes[last].Value
			d.nodes = d.nodes[:last]
			d.value(p.elem, Node{Parent: parent, Name: name})
			continue
		}
		entry := d.add(Node{Parent: parent}, "struct", "")
		d.value(p.key, Node{Parent: entry, Name: "key"})
		var parts []string
		for _, n := range d.nodes[entry:] {
			if n.Value != "" && len(parts) < 8 {
				parts = append(parts, n.Value)
			}
		}
		d.nodes[entry].Name = "{" + strings.Join(parts, ", ") + "}"
		d.value(p.elem, Node{Parent: entry, Name: "value"})
	}
}
