package scene

import (
	"strings"
)

// Nearest returns the name that word is most likely a misspelling of, or "".
func Nearest(word string, names []string) (nearest string) {
	least := min(len(word)/3, 2) + 1
	for _, name := range names {
		if d := distance(strings.ToLower(word), strings.ToLower(name), least); d < least {
			nearest, least = name, d
		}
	}
	return nearest
}

// distance counts the insertions, deletions, changes and swaps between two words, up to most.
func distance(a, b string, most int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || most == 0 {
		return min(len(a)+len(b), most)
	}
	d := min(distance(a[1:], b, most-1), distance(a, b[1:], most-1), distance(a[1:], b[1:], most-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		d = min(d, distance(a[2:], b[2:], most-1))
	}
	return d + 1
}
