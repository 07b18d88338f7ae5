// Package slices lets an experiment change the order of equal elements.
//
//reprise:into slices
package slices

import "slices"

func unpatchedSortFunc[S ~[]E, E any](x S, cmp func(a, b E) int) { slices.SortFunc(x, cmp) }
