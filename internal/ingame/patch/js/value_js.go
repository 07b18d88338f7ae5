package js

import "github.com/reprise/reprise/internal/ingame/hook"

// repriseFetchOnceStarted hides from the compiler a cycle of initialisation: the
// package's own variables are made with Get.
var repriseFetchOnceStarted func(string, func() Value) Value

func init() { repriseFetchOnceStarted = repriseFetch }

// Get is recorded.
func (v Value) Get(p string) Value {
	if !repriseByGame() {
		return v.unpatchedGet(p)
	}
	return repriseFetchOnceStarted("."+p, func() Value { return v.unpatchedGet(p) })
}

// Index is recorded.
func (v Value) Index(i int) Value {
	if !repriseByGame() {
		return v.unpatchedIndex(i)
	}
	return repriseFetch("[]", func() Value { return v.unpatchedIndex(i) })
}

// Call is recorded.
func (v Value) Call(m string, args ...any) Value {
	if !repriseByGame() {
		return v.unpatchedCall(m, args...)
	}
	values := repriseOnHeap(args...)
	return repriseFetch("."+m+"()", func() Value { return v.unpatchedCall(m, values...) })
}

// Invoke is recorded.
func (v Value) Invoke(args ...any) Value {
	if !repriseByGame() {
		return v.unpatchedInvoke(args...)
	}
	values := repriseOnHeap(args...)
	return repriseFetch("()", func() Value { return v.unpatchedInvoke(values...) })
}

// New is recorded.
func (v Value) New(args ...any) Value {
	if !repriseByGame() {
		return v.unpatchedNew(args...)
	}
	values := repriseOnHeap(args...)
	return repriseFetch("new", func() Value { return v.unpatchedNew(values...) })
}

// Length is recorded.
func (v Value) Length() int {
	if !repriseByGame() {
		return v.unpatchedLength()
	}
	return repriseQuery("length", v.unpatchedLength)
}

// Equal is recorded: in a replay no two objects are the same.
func (v Value) Equal(w Value) bool {
	if !repriseByGame() {
		return v.unpatchedEqual(w)
	}
	return repriseQuery("===", func() bool { return v.unpatchedEqual(w) })
}

// InstanceOf is recorded.
func (v Value) InstanceOf(t Value) bool {
	if !repriseByGame() {
		return v.unpatchedInstanceOf(t)
	}
	return repriseQuery("instanceof", func() bool { return v.unpatchedInstanceOf(t) })
}

// Set does nothing in a replay.
func (v Value) Set(p string, x any) {
	if !repriseByGame() {
		v.unpatchedSet(p, x)
		return
	}
	value := ValueOf(x)
	repriseAsk("."+p+" =", hook.Quiet, func() { v.unpatchedSet(p, value) })
}

// SetIndex does nothing in a replay.
func (v Value) SetIndex(i int, x any) {
	if !repriseByGame() {
		v.unpatchedSetIndex(i, x)
		return
	}
	value := ValueOf(x)
	repriseAsk("[] =", hook.Quiet, func() { v.unpatchedSetIndex(i, value) })
}

// Delete does nothing in a replay.
func (v Value) Delete(p string) {
	if !repriseByGame() {
		v.unpatchedDelete(p)
		return
	}
	repriseAsk("delete ."+p, hook.Quiet, func() { v.unpatchedDelete(p) })
}

// CopyBytesToGo is recorded.
func CopyBytesToGo(dst []byte, src Value) int {
	if !repriseByGame() {
		return unpatchedCopyBytesToGo(dst, src)
	}
	data := make([]byte, len(dst))
	repriseAsk("bytes", hook.Needed, func() { data = data[:unpatchedCopyBytesToGo(data, src)] }, &data)
	return copy(dst, data)
}

// CopyBytesToJS is recorded.
func CopyBytesToJS(dst Value, src []byte) int {
	if !repriseByGame() {
		return unpatchedCopyBytesToJS(dst, src)
	}
	data := append([]byte(nil), src...)
	return repriseQuery("bytes =", func() int { return unpatchedCopyBytesToJS(dst, data) })
}

// FuncOf says that the tape may be inexact: the browser calls fn when it likes, and
// waits for it, so fn cannot wait for a turn.
func FuncOf(fn func(this Value, args []Value) any) Func {
	if repriseByGame() {
		hook.Caveat("js.FuncOf lets the browser call the game, which is not recorded")
	}
	return unpatchedFuncOf(fn)
}
