package net

// A page has no sockets, so nothing of them is patched there.
type (
	repriseSocket  struct{}
	repriseControl struct{}
)
