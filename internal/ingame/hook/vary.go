package hook

// Choice is something that a patched package is free to do in several ways.
type Choice uint8

// The choices.
const (
	// SortTies is the order of equal elements after a sort that is not stable.
	SortTies Choice = iota
	// PoolReuse is which object a sync.Pool hands out.
	PoolReuse
)

// Way is how a Choice is made.
type Way uint8

// The ways. Those of ties also serve for the order of a map.
const (
	AsUsual Way = iota
	Reversed
	Rotated
	Shuffled
	Unused // a pool makes a new object
	Oldest // a pool hands out what it has kept longest
)

// Vary is set in an experiment of reprise check.
var Vary func(Choice) Way

// Choose returns the way in which the calling site is to make a choice.
func Choose(c Choice) Way {
	if Vary == nil || !Recorded() {
		return AsUsual
	}
	return Vary(c)
}

// ReorderTies rearranges each run of equal elements in a sorted list of n.
func ReorderTies(n int, less func(i, j int) bool, swap func(i, j int)) {
	if n < 2 {
		return
	}
	way := Choose(SortTies)
	for start, end := 0, 1; way != AsUsual && start < n; start, end = end, end+1 {
		// A less that is written with <= holds both ways between equals.
		for end < n && less(start, end) == less(end, start) {
			end++
		}
		for i, j := start, end-1; i < j; i++ {
			if way == Rotated {
				swap(i, i+1)
			} else {
				swap(i, j)
				j--
			}
		}
	}
}
