// Package early imports nothing, so it could be the first to be initialised.
package early

// Seen is the order of a range at start-up.
var Seen = func() (keys []int) {
	for k := range map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true, 6: true, 7: true, 8: true, 9: true, 10: true, 11: true, 12: true} {
		keys = append(keys, k)
	}
	return keys
}()
