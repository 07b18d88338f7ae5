package snapshot

import "unsafe"

// golden spreads neighbouring numbers over the high bits, and loses none.
const golden = 0x9E3779B97F4A7C15

// seenTable numbers objects, from 1, as they are first reached. A Go map would
// take half of a frame's budget.
type seenTable struct {
	slots []seenSlot // open addressing; a power of two, at most half full
	used  int
	count uint32
}

type seenSlot struct {
	at     unsafe.Pointer
	plan   *plan // a struct and its first field have one address
	number uint32
}

func (t *seenTable) reset() {
	for i := range t.slots {
		t.slots[i] = seenSlot{}
	}
	t.used, t.count = 0, 0
}

func (t *seenTable) slot(p *plan, at unsafe.Pointer) *seenSlot {
	if 2*t.used >= len(t.slots) {
		old := t.slots
		t.slots = make([]seenSlot, 2*len(old))
		if len(old) == 0 {
			t.slots = make([]seenSlot, 16)
		}
		for _, s := range old {
			if s.at != nil {
				*t.slot(s.plan, s.at) = s
			}
		}
	}
	for i := int(uint64(uintptr(at)) * golden >> 33); ; i++ {
		if s := &t.slots[i&(len(t.slots)-1)]; s.at == nil || s.at == at && s.plan == p {
			return s
		}
	}
}

// add returns the object's number, or gives it one and returns 0.
func (t *seenTable) add(p *plan, at unsafe.Pointer) uint32 {
	s := t.slot(p, at)
	if s.at != nil {
		return s.number
	}
	t.used, t.count = t.used+1, t.count+1
	*s = seenSlot{at, p, t.count}
	return 0
}

// addUncounted reports whether the object has been seen, and takes no number for it.
func (t *seenTable) addUncounted(p *plan, at unsafe.Pointer) bool {
	if t.add(p, at) != 0 {
		return true
	}
	t.count--
	return false
}
