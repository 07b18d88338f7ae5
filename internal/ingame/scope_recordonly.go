//go:build recordonly

package ingame

const recordOnly = true
