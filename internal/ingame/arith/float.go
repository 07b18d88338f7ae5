package arith

import (
	"math"

	"github.com/reprise/reprise/internal/ingame"
	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/wire"
)

// Float is a number whose products a processor may fuse with a sum.
type Float interface{ ~float32 | ~float64 }

// Scope stands for a function. Those that the compiler would inline share 0.
type Scope uint32

// Origin says what an operand of a sum is in the source, and so which products
// the compiler could know it for.
type Origin uint8

// The origins.
const (
	// Rounded is a constant, a conversion, or the result of another operator.
	Rounded Origin = iota
	// Held is a product, a local variable or the result of a call.
	Held
	// Loaded is a field or an element, which is known only just after it was stored.
	Loaded
)

// The compiler fuses a product with a sum even across statements and inlined
// calls. So recent products that had to be rounded are remembered, and a sum knows
// one again by its value.
var (
	recent [8]product
	next   int
	round  uint32 // of any loop
)

type product struct {
	a, b, rounded float64
	scope         Scope
	offset        uint32 // in its file
	round         uint32
}

func fusing() bool { return ingame.Varying(wire.VaryFloat) == wire.FusedFloats && hook.Recorded() }

// Enter begins a function that is not inlined, to which no product is passed.
func Enter(scope Scope) {
	if fusing() {
		for i := range recent {
			if recent[i].scope == scope || recent[i].scope == 0 {
				recent[i] = product{}
			}
		}
	}
}

// Round begins a round of a loop.
func Round() {
	if fusing() {
		round++
	}
}

// Mul is a * b.
func Mul[T Float](scope Scope, offset uint32, a, b T) T {
	p := T(a * b)
	if fusing() && math.FMA(float64(a), float64(b), -float64(p)) != 0 {
		recent[next], next = product{float64(a), float64(b), float64(p), scope, offset, round}, (next+1)%len(recent)
	}
	return p
}

// Convert takes the result of an explicit conversion, which forbids fusing.
func Convert[T Float](x T) T {
	if fusing() {
		for i := range recent {
			if math.Abs(recent[i].rounded) == math.Abs(float64(x)) {
				recent[i] = product{}
			}
		}
	}
	return x
}

// Sum describes an addition or a subtraction: where it ends, and its operands.
type Sum struct {
	Scope  Scope
	Offset uint32
	A, B   Origin
}

// Add is a + b.
func Add[T Float](s Sum, a, b T) T {
	plain := a + b
	if !fusing() {
		return plain
	}
	fused := plain
	if p, sign := s.productOf(float64(b), s.B); p != nil {
		fused = T(math.FMA(sign*p.a, p.b, float64(a)))
	} else if p, sign := s.productOf(float64(a), s.A); p != nil {
		fused = T(math.FMA(sign*p.a, p.b, float64(b)))
	}
	if fused != plain && !math.IsNaN(float64(fused)) && ingame.VariesCaller(wire.VaryFloat) {
		return fused
	}
	return plain
}

// Sub is a - b.
func Sub[T Float](s Sum, a, b T) T { return Add(s, a, -b) }

// AddTo is *a += b.
func AddTo[T Float](s Sum, a *T, b T) { *a = Add(s, *a, b) }

// SubTo is *a -= b.
func SubTo[T Float](s Sum, a *T, b T) { *a = Sub(s, *a, b) }

// MulTo is *a *= b.
func MulTo[T Float](scope Scope, offset uint32, a *T, b T) { *a = Mul(scope, offset, *a, b) }

// productOf returns the product that x is, or is the negation of.
func (s Sum) productOf(x float64, origin Origin) (p *product, sign float64) {
	for age := 1; age <= len(recent) && origin != Rounded && x != 0; age++ {
		switch p := &recent[(next-age+len(recent))%len(recent)]; {
		case math.Abs(p.rounded) != math.Abs(x):
		case origin == Loaded && p.round != round:
		case p.scope != 0 && s.Scope != 0 && (p.scope != s.Scope || p.offset > s.Offset):
		default:
			return p, p.rounded / x
		}
	}
	return nil, 0
}

// Approximate takes the result of a function of package math whose last bit
// depends on the processor. A short result, such as that of Pow(2, 3), does not.
func Approximate(x float64) float64 {
	way := ingame.Varying(wire.VaryFloat)
	if way != wire.RoundedUp && way != wire.RoundedDown || math.Float64bits(x)<<40 == 0 || math.IsNaN(x) || !ingame.VariesCaller(wire.VaryFloat) {
		return x
	}
	if way == wire.RoundedUp {
		return math.Nextafter(x, math.Inf(1))
	}
	return math.Nextafter(x, math.Inf(-1))
}

// Approximate2 is Approximate for Sincos.
func Approximate2(x, y float64) (float64, float64) { return Approximate(x), Approximate(y) }
