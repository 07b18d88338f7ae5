//go:build !js

package ingame

// showProgress has nothing to do where the supervisor shares the Link's memory.
func showProgress() {}
