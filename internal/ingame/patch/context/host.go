// Package context keeps the goroutines of unrecorded calls apart from the game's.
//
//reprise:into context
package context

// Context stands in for the real one.
type Context interface{}

type (
	canceler  interface{ cancel(bool, error, error) }
	cancelCtx struct{ unpatchedPropagateCancel func(Context, canceler) }

	afterFuncCtx struct {
		unpatchedCancel func(bool, error, error)
		repriseAfterFunc
	}
)
