package js

import "syscall/js"

// Stand-ins for the real ones.
type (
	Type  = js.Type
	Error struct{ Value }
	Func  struct{}
	Value struct {
		Type   func() Type
		String func() string
		Float  func() float64
		Bool   func() bool

		unpatchedGet      func(string) Value
		unpatchedSet      func(string, any)
		unpatchedDelete   func(string)
		unpatchedIndex    func(int) Value
		unpatchedSetIndex func(int, any)
		unpatchedLength   func() int
		unpatchedCall     func(string, ...any) Value

		unpatchedInvoke, unpatchedNew       func(...any) Value
		unpatchedEqual, unpatchedInstanceOf func(Value) bool
	}
)

// Stand-ins for the real ones.
const (
	TypeUndefined = js.TypeUndefined
	TypeNull      = js.TypeNull
	TypeBoolean   = js.TypeBoolean
	TypeNumber    = js.TypeNumber
	TypeString    = js.TypeString
	TypeSymbol    = js.TypeSymbol
	TypeObject    = js.TypeObject
	TypeFunction  = js.TypeFunction
)

// Stand-ins for the real ones.
var (
	ValueOf                 func(any) Value
	Global, Null, Undefined func() Value
)

var (
	unpatchedCopyBytesToGo func([]byte, Value) int
	unpatchedCopyBytesToJS func(Value, []byte) int
	unpatchedFuncOf        func(func(Value, []Value) any) Func
)
