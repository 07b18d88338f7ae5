package desync

import (
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/wire"
)

// The variations that need no more than a tap at the line to blame.
func init() {
	register(&variation{
		kind: finding.MapOrder, rank: 10, subject: "the order of this range over a map",
		remedy: "range over the sorted keys, as in slices.Sorted(maps.Keys(m)), or keep a slice beside the map",
		ways:   ifReached(how(wire.Reversed, "its order is reversed"), how(wire.Rotated, "its order is rotated"), how(wire.Shuffled, "its order is shuffled")),
	})
	register(&variation{
		kind: finding.SelectOrder, rank: 20, subject: "which of several ready cases this select takes",
		remedy: "poll the channels one by one in a fixed order, or put all events on one channel",
		ways:   ifReached(how(wire.InOrder, "it prefers the first case"), how(wire.Reversed, "it prefers the last case"), how(wire.Shuffled, "it chooses otherwise")),
	})
	register(&variation{
		kind: finding.GlobalRand, rank: 30, subject: "this random number, which each process draws for itself",
		remedy: "draw from a *rand.Rand that is part of the state, with a seed that all peers share",
		ways:   ifReached(how(wire.Shuffled, "it gives other numbers"), how(wire.Lowest, "it gives its lowest numbers"), how(wire.Highest, "it gives its highest numbers")),
	})
	register(&variation{
		kind: finding.SortTies, rank: 90, subject: "the order in which this sort leaves equal elements, which changes between versions of Go",
		remedy: "break ties by something unique, such as an id, or use a stable sort",
		ways:   ifReached(how(wire.Reversed, "ties are reversed"), how(wire.Rotated, "ties are rotated")),
	})
	register(&variation{
		kind: finding.PoolReuse, rank: 100, subject: "whether this Get returns a new object or a used one, which is up to the garbage collector",
		remedy: "reset every field after Get, as in *p = T{...}",
		ways:   ifReached(how(wire.Unused, "it always returns a new one"), how(wire.Oldest, "it returns another used one")),
	})
}
