package js

import "github.com/reprise/reprise/internal/ingame/hook"

// repriseByGame reports whether the game itself is calling. The engine and the
// standard library call far more often, and must pay for no allocation.
func repriseByGame() bool { return hook.Recorded() && hook.IsDirect() }

// repriseValue is a Value as a tape holds it. Of an object that is only its type:
// all that the game goes on to ask of it is on the tape too.
type repriseValue struct {
	typ    Type
	number float64
	text   string
}

func repriseValueOf(v Value) repriseValue {
	taped := repriseValue{typ: v.Type()}
	switch taped.typ {
	case TypeBoolean:
		if v.Bool() {
			taped.number = 1
		}
	case TypeNumber:
		taped.number = v.Float()
	case TypeString:
		taped.text = v.String()
	}
	return taped
}

// restore makes an empty object or function stand for one that was recorded.
func (taped repriseValue) restore() Value {
	switch taped.typ {
	case TypeNull:
		return Null()
	case TypeBoolean:
		return ValueOf(taped.number != 0)
	case TypeNumber:
		return ValueOf(taped.number)
	case TypeString:
		return ValueOf(taped.text)
	case TypeSymbol:
		return Global().unpatchedCall("Symbol")
	case TypeObject:
		return Global().unpatchedGet("Object").unpatchedNew()
	case TypeFunction:
		return Global().unpatchedGet("Function").unpatchedNew()
	}
	return Undefined()
}

// repriseFailure is a call that panicked.
type repriseFailure struct {
	// thrown says that JavaScript threw, and message what. Otherwise the call was
	// wrong for the type of its Value, and is wrong for its stand-in too.
	thrown  bool
	message string
}

// repriseAsk records a call, and returns whether it was answered from the tape.
func repriseAsk(key string, policy hook.Policy, live func(), results ...any) (replayed bool) {
	var failure *repriseFailure
	var panicked any
	replayed = hook.Ask(hook.Question{Op: "JavaScript", Key: key, Policy: policy}, func() {
		defer func() {
			if panicked = recover(); panicked == nil {
				return
			}
			failure = new(repriseFailure)
			if e, thrown := panicked.(Error); thrown && e.Type() == TypeObject {
				failure.message = e.unpatchedGet("message").String()
			}
			_, failure.thrown = panicked.(Error)
		}()
		if policy != hook.Quiet || !hook.Sealed {
			live()
		}
	}, append(results, &failure)...) == hook.Replayed
	switch {
	case panicked != nil:
		panic(panicked)
	case failure == nil:
	case failure.thrown:
		panic(Error{Global().unpatchedGet("Error").unpatchedNew(failure.message)})
	default:
		hook.Unrecorded(live)
	}
	return replayed
}

func repriseFetch(key string, live func() Value) (v Value) {
	var taped repriseValue
	if repriseAsk(key, hook.Needed, func() { v = live(); taped = repriseValueOf(v) }, &taped) {
		return taped.restore()
	}
	return v
}

func repriseQuery[T bool | int](key string, live func() T) (answer T) {
	repriseAsk(key, hook.Needed, func() { answer = live() }, &answer)
	return answer
}

// repriseOnHeap copies arguments for a closure, so that the caller's need not escape.
func repriseOnHeap(args ...any) []any {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = ValueOf(arg)
	}
	return values
}
