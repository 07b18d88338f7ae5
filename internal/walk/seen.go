package walk

import "unsafe"

// seenTable numbers objects, from 2, in the order in which they are reached.
// It is an open-addressed table, several times faster here than a Go map.
type seenTable struct {
	slots []seenSlot
	count uint32
	round uint32 // slots of earlier rounds are free
}

type seenSlot struct {
	at            uintptr
	what          uintptr // plan and count together; a struct and its first field share an address
	number, round uint32
}

func (t *seenTable) reset() {
	if t.slots == nil {
		t.slots = make([]seenSlot, 256)
	}
	t.count = 0
	t.round++
}

// find returns the slot that holds the object, or the free one where it goes.
func (t *seenTable) find(at, what uintptr) *seenSlot {
	// Neighbours in memory get neighbouring slots, which spares the cache;
	// each 4 KiB of memory starts at a slot of its own.
	mask := uint64(len(t.slots) - 1)
	i := uint64(at>>12)*k0>>32 + uint64(at>>4&0xff)
	for step := uint64(1); ; i, step = i+step, step+1 {
		if s := &t.slots[i&mask]; s.round != t.round || s.at == at && s.what == what {
			return s
		}
	}
}

func (o object) what() uintptr { return uintptr(unsafe.Pointer(o.plan)) + uintptr(o.count)*0x9e3779b1 }

func (t *seenTable) add(o object) (number uint32, fresh bool) {
	s := t.find(uintptr(o.at), o.what())
	if s.round == t.round {
		return s.number, false
	}
	t.count++
	*s = seenSlot{uintptr(o.at), o.what(), t.count + 1, t.round}
	if int(t.count) > len(t.slots)/2 {
		old := t.slots
		t.slots = make([]seenSlot, 2*len(old))
		for _, s := range old {
			if s.round == t.round {
				*t.find(s.at, s.what) = s
			}
		}
	}
	return t.count + 1, true
}

// number returns the number of an object, or 0 if it has not been reached.
func (t *seenTable) number(o object) uint32 {
	if s := t.find(uintptr(o.at), o.what()); s.round == t.round {
		return s.number
	}
	return 0
}
