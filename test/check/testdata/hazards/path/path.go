// Package path plans far ahead of what the game's state shows.
package path

import "slices"

// Plan returns, hidden in a closure, the first waypoint.
func Plan(waypoints map[int]int, sorted bool) func() int {
	var order []int
	for id := range waypoints { // blame distant map-order
		order = append(order, id)
	}
	if sorted {
		slices.Sort(order)
	}
	return func() int { return order[0] }
}
