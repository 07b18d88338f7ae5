//go:build !recordonly

package ingame

// recordOnly is set in a game for a page, which only ever records a player. Being a
// constant, it lets the linker drop replay, experiments and trials from the download.
const recordOnly = false
