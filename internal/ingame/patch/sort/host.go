// Package sort lets an experiment change the order of equal elements.
//
//reprise:into sort
package sort

import "sort"

// Interface is the real one's stand-in.
type Interface = sort.Interface

var (
	unpatchedSort  func(Interface)
	unpatchedSlice func(any, func(i, j int) bool)
)
