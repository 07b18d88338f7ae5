package ingame

import (
	"math"
	"slices"

	"github.com/reprise/reprise/internal/ingame/monkey"
	"github.com/reprise/reprise/internal/wire"
)

var input inputSource

// inputSource gives each tick its events: from the tape; or from a script and
// then from the monkey or the devices.
type inputSource struct {
	codec   wire.EventCodec
	script  []wire.TimedEvent // still to come
	monkey  *monkey.Monkey
	events  []wire.Event
	payload []byte
}

func startInput() {
	if r := config.Record; r != nil && !recordOnly {
		if input.script = r.Script; r.Monkey != nil {
			input.monkey = monkey.New(*r.Monkey)
		}
	}
}

func (in *inputSource) hasMonkey() bool { return !recordOnly && in.monkey != nil }

// Unattended reports whether the input comes from something other than a person.
func Unattended() bool { return Headless() || len(input.script) > 0 || input.hasMonkey() }

// next returns the events of the tick that is beginning and, in a recording,
// the payload that holds them.
func (in *inputSource) next(devices []wire.Event) ([]wire.Event, []byte) {
	in.events = in.events[:0]
	if Replaying() {
		var err error
		in.events, err = in.codec.Decode(in.events, tape.next.Payload)
		mustDecode(err)
		in.events = heldEvents(in.events)
		applyToPads(in.events)
		return in.events, nil
	}
	if Unattended() {
		devices = slices.DeleteFunc(devices, func(e wire.Event) bool { return e.Kind != wire.WindowClose })
	}
	in.events = append(in.events, devices...)
	if len(in.script) == 0 && in.hasMonkey() {
		in.events = in.monkey.Play(in.events, loop.inside)
	}
	for ; len(in.script) > 0 && in.script[0].Tick <= loop.tick; in.script = in.script[1:] {
		in.events = append(in.events, in.script[0].Event)
	}
	in.payload = in.codec.Append(in.payload[:0], in.events)
	applyToPads(in.events)
	return in.events, in.payload
}

// KeyAsked is told of each key that anyone asks the engine about.
func KeyAsked(key int) {
	if exploring() {
		trial.keyAsked(key)
	}
	if !input.hasMonkey() {
		return
	}
	if t := enter(); t != nil {
		if k := monkey.Physical(key); input.monkey.IsNews(k) && t.caller(directly) != nil {
			input.monkey.Asked(k)
		}
		t.leave()
	}
}

// MonkeyWatches reports whether Drawn is of use.
func MonkeyWatches() bool { return input.hasMonkey() && InCallback() }

// Drawn tells the monkey of something small at a place on an image. The image is
// taken for the screen if it has the same shape.
func Drawn(x, y float64, on wire.Size) {
	if screen := loop.inside; math.Abs(on.Width*screen.Height/(on.Height*screen.Width)-1) < 0.02 {
		input.monkey.Saw(x/on.Width, y/on.Height)
	}
}
