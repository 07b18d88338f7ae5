package ingame

import "github.com/reprise/reprise/internal/wire"

// Capture returns what this replay is to capture, or nil.
func Capture() *wire.CaptureConfig {
	if !Replaying() {
		return nil
	}
	return config.Replay.Capture
}

// CapturingNow reports whether the running tick is the one to capture.
func CapturingNow() bool { return Capture() != nil && loop.tick == Capture().Tick }

// SendDraw sends the draw that take returns. No other task runs while take waits for the GPU.
func SendDraw(take func() wire.ShaderDraw) {
	t := enter()
	defer t.leave()
	// Waiting for the GPU or the supervisor is no hang of the game.
	link.Progress.Callbacks.Add(1)
	defer link.Progress.Callbacks.Add(1)
	emit(wire.KindShaderDraw, wire.Marshal(take()))
}
