// Package tap holds the functions that reprise replaces when it builds a game,
// with those of the same names in its internal/ingame/patch/mark.
//
// Here they are empty, so that the compiler removes their calls and no argument
// escapes. A game may have an older or a newer mark than the tool, so a function
// is never renamed and its signature never changes: add another instead. One that
// only one side knows does nothing.
package tap

// On reports whether the game is being recorded or replayed.
func On() bool { return false }
