package runtime

type (
	mspan struct {
		objIndex func(uintptr) uintptr
		isFree   func(uintptr) bool
	}
	stwReason uint8
	worldStop struct{}
)

const stwReadMemStats stwReason = 0

var (
	spanOf, spanOfHeap func(uintptr) *mspan
	stopTheWorld       func(stwReason) worldStop
	startTheWorld      func(worldStop)
)
