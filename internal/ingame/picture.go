package ingame

import (
	"os"

	"github.com/reprise/reprise/internal/wire"
)

// TakesPictures reports whether the run is a replay that sends what it draws.
func TakesPictures() bool { return Replaying() && config.Replay.Pictures != nil }

func inPictureTick() bool {
	p := config.Replay.Pictures
	for len(p.Ticks) > 0 && p.Ticks[0] < loop.tick {
		p.Ticks, p.Draws = p.Ticks[1:], p.Draws[1:]
	}
	return len(p.Ticks) > 0 && p.Ticks[0] == loop.tick
}

// FrameUnseen reports whether the frame being drawn may be left blank.
func FrameUnseen() bool {
	return TakesPictures() && config.Replay.Pictures.Thrifty && !inPictureTick()
}

// EndFrame counts a frame, and reports whether it is to be sent.
func EndFrame() bool {
	if !TakesPictures() || !inPictureTick() {
		return false
	}
	left := &config.Replay.Pictures.Draws[0]
	*left--
	return *left == 0
}

// SendPicture is called within a callback. Nothing that read does is recorded.
func SendPicture(width, height int, read func(pixels []byte)) {
	if t := enter(); t != nil {
		defer t.leave()
	}
	// Reading waits for the GPU and sending for the supervisor: neither is a hang of the game.
	link.Progress.Callbacks.Add(1)
	defer link.Progress.Callbacks.Add(1)
	picture := wire.Picture{Tick: loop.tick, Width: width, Height: height, Pixels: make([]byte, 4*width*height)}
	read(picture.Pixels)
	emit(wire.KindPicture, wire.Marshal(picture))
}

// ScreenReused ends a replay whose pictures would be wrong from here on.
func ScreenReused() {
	enter()
	emit(wire.KindScreenReused, nil)
	os.Exit(0)
}
