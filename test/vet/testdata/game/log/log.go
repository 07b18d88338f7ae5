// Package log is a game's own, with state that no tick depends on.
package log

var lines []string

func Remember(line string) { lines = append(lines, line) }
