package ingame

import (
	"errors"
	"syscall/js"
	"unsafe"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/wire"
)

var (
	// ownLink lies in the module's memory, which its host can read even after a death.
	ownLink wire.Link
	// mirror, if it is a function, copies ownLink to and from a supervisor's.
	mirror js.Value
)

// openLink tells the host's function of this name where the Link is.
func openLink(function string) (*wire.Link, error) {
	attach := js.Global().Get(function)
	if attach.Type() != js.TypeFunction {
		return nil, errors.New("the page has no " + function)
	}
	mirror, hook.Caveat = attach.Invoke(uintptr(unsafe.Pointer(&ownLink))), Caveat
	return &ownLink, nil
}

// showProgress lets the host look at the Link, which it cannot while Go is running.
func showProgress() {
	if mirror.Type() == js.TypeFunction {
		mirror.Invoke()
	}
}

// DroppedOnPage is told, in a turn, that files have been dropped.
func DroppedOnPage() { caveat("files that are dropped on a page are not recorded", place{}) }
