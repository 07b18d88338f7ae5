package ingame

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/ingame/patch/maps"
	"github.com/reprise/reprise/internal/walk"
)

// A range over a map visits the keys in the order of their hashes, salted by a
// draw. That depends on the keys alone, not on the map's history or the machine.
// A pointer is hashed by a serial, which it is given as it is stored in a map.
var order struct {
	types  map[unsafe.Pointer]*keyType
	ranker *walk.Keys
	sorter walk.Sorter
	// stamper gives a serial to each pointer in a key, as drawn by stamping.
	stamper  *walk.Keys
	stamping *task
}

// keyType is what is known of one type of map key.
type keyType struct {
	typ         reflect.Type
	rank, stamp walk.Hasher // stamp is nil if keys hold no pointer
	spare       []*ranging
}

// ranging is one range over a map.
type ranging struct {
	maps.RepriseSnapshot // first, so that the runtime's pointer is ours

	kind     *keyType
	elemType unsafe.Pointer
	keys     reflect.Value // a slice
	places   []int32
	salt     uint64
	at       *site
}

func startMapOrder() {
	order.types = map[unsafe.Pointer]*keyType{}
	order.ranker = walk.NewKeys(func(p unsafe.Pointer, _ reflect.Type) uint64 { return serialOf(p) })
	order.stamper = walk.NewKeys(stamp)
	hooks := &maps.RepriseHooks
	hooks.Begin, hooks.Sort, hooks.End, hooks.Stored = beginRange, sortRange, endRange, keyStored
	hook.KeyStored, hook.SortKeys = syncKeyStored, sortSyncKeys
	hook.HashKey, hook.HashString = hashKey, walk.HashString
}

func stamp(p unsafe.Pointer, _ reflect.Type) uint64 {
	if t := order.stamping; p != nil {
		if at := t.caller(throughStd); at != nil {
			serials.set(p, t.draw(at, drawSerial))
		}
	}
	return 0
}

// typeAt returns the type that the runtime describes at the given address.
func typeAt(descriptor unsafe.Pointer) reflect.Type {
	var value any
	*(*unsafe.Pointer)(unsafe.Pointer(&value)) = descriptor
	return reflect.TypeOf(value)
}

func keyTypeAt(descriptor unsafe.Pointer) *keyType {
	k := order.types[descriptor]
	if k == nil {
		k = &keyType{typ: typeAt(descriptor)}
		if k.rank = order.ranker.Hasher(k.typ); walk.HasPointers(k.typ) {
			k.stamp = order.stamper.Hasher(k.typ)
		}
		order.types[descriptor] = k
	}
	return k
}

func keyStored(descriptor, key unsafe.Pointer) {
	if t := enter(); t != nil {
		if k := keyTypeAt(descriptor); k.stamp != nil {
			order.stamping = t
			k.stamp(key)
		}
		t.leave()
	}
}

func beginRange(keyDescriptor, elemDescriptor unsafe.Pointer, n int) *maps.RepriseSnapshot {
	if !hook.Recorded() || knownEngineCall() {
		return nil
	}
	t := enter()
	defer t.leave()
	at := t.caller(throughStd)
	if at == nil {
		return nil
	}
	k := keyTypeAt(keyDescriptor)
	var r *ranging
	if last := len(k.spare) - 1; last >= 0 {
		r, k.spare = k.spare[last], k.spare[:last]
	}
	if r == nil || cap(r.Elems) < n {
		room := n + n/4
		r = &ranging{kind: k, keys: reflect.MakeSlice(reflect.SliceOf(k.typ), room, room), places: make([]int32, room)}
		r.Keys, r.Elems = r.keys.UnsafePointer(), make([]unsafe.Pointer, room)
	}
	r.Elems, r.elemType, r.salt = r.Elems[:n], elemDescriptor, t.draw(at, drawMapOrder)
	r.at = at
	return &r.RepriseSnapshot
}

func sortRange(s *maps.RepriseSnapshot) {
	t := enter()
	defer t.leave()
	r := (*ranging)(unsafe.Pointer(s))
	ranked, size := order.sorter.Start(len(r.Elems)), r.kind.typ.Size()
	for i := range ranked {
		ranked[i] = walk.Ranked{Hash: walk.Mix(r.salt, r.kind.rank(unsafe.Add(r.Keys, uintptr(i)*size))), Index: i}
	}
	r.Order = r.places[:len(ranked)]
	for i, entry := range order.sorter.Sort(r.compareElems) {
		r.Order[i] = int32(entry.Index)
	}
	varyMapOrder(r.at, r.salt, r.Order)
}

// compareElems orders entries whose keys are all NaN.
func (r *ranging) compareElems(a, b walk.Ranked) int {
	x, y := r.Elems[a.Index], r.Elems[b.Index]
	if x == nil || y == nil {
		return 0
	}
	rank := order.ranker.Hasher(typeAt(r.elemType))
	return cmp.Compare(rank(x), rank(y))
}

func endRange(s *maps.RepriseSnapshot) {
	t := enter()
	if t == nil {
		return
	}
	defer t.leave()
	r := (*ranging)(unsafe.Pointer(s))
	// Clearing the keys costs their room, not their number.
	if k := r.kind; len(k.spare) < 8 && cap(r.Elems) <= 64+4*len(r.Elems) {
		r.keys.Clear()
		clear(r.Elems)
		k.spare = append(k.spare, r)
	}
}

func syncKeyStored(key any) {
	t := enter()
	defer t.leave()
	order.stamping = t
	order.stamper.Hasher(reflect.TypeFor[any]())(unsafe.Pointer(&key))
}

func sortSyncKeys(keys []any) {
	t := enter()
	defer t.leave()
	salt, rank := t.draw(t.caller(throughStd), drawMapOrder), order.ranker.Hasher(reflect.TypeFor[any]())
	ranked, unsorted := order.sorter.Start(len(keys)), slices.Clone(keys)
	for i := range keys {
		ranked[i] = walk.Ranked{Hash: walk.Mix(salt, rank(unsafe.Pointer(&keys[i]))), Index: i}
	}
	for i, entry := range order.sorter.Sort(func(_, _ walk.Ranked) int { return 0 }) {
		keys[i] = unsorted[entry.Index]
	}
	varyMapOrder(t.caller(throughStd), salt, keys)
}

// addressKeys serves maphash, which any goroutine may call, and whose hash of a
// pointer must never change.
var addressKeys = sync.Pool{New: func() any {
	return walk.NewKeys(func(p unsafe.Pointer, _ reflect.Type) uint64 { return uint64(uintptr(p)) })
}}

func hashKey(key any, seed uint64) (h uint64) {
	hook.Unrecorded(func() {
		keys := addressKeys.Get().(*walk.Keys)
		h = walk.Mix(seed, keys.Hasher(reflect.TypeFor[any]())(unsafe.Pointer(&key)))
		addressKeys.Put(keys)
	})
	return h
}
