//go:build ebiten28 || ebiten29

package audio

import "github.com/reprise/reprise/internal/ingame"

func newContext(sampleRate int) (context, chan struct{}, error) {
	if ingame.Silent() {
		return repriseNewSilence(sampleRate)
	}
	return unpatchedNewContext(sampleRate)
}
