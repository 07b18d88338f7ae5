package context

import "github.com/reprise/reprise/internal/ingame/hook"

// A real dial hangs an AfterFunc on the game's context, and whoever cancels
// starts its goroutine. No such goroutine exists in a replay, so it is no task.
//
//reprise:extends afterFuncCtx
type repriseAfterFunc struct{ repriseUnrecorded bool }

func (c *cancelCtx) propagateCancel(parent Context, child canceler) {
	if a, ok := child.(*afterFuncCtx); ok {
		a.repriseUnrecorded = !hook.Recorded()
	}
	c.unpatchedPropagateCancel(parent, child)
}

func (a *afterFuncCtx) cancel(removeFromParent bool, err, cause error) {
	if a.repriseUnrecorded {
		hook.Unrecorded(func() { a.unpatchedCancel(removeFromParent, err, cause) })
	} else {
		a.unpatchedCancel(removeFromParent, err, cause)
	}
}
