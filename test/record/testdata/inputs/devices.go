package main

import (
	"fmt"
	"image/color"
	"io/fs"
	"math/rand/v2"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/exp/textinput"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// say notes what happened, and prints it for the test to read.
func (g *game) say(happened bool, values ...any) {
	if happened {
		g.note(values...)
		fmt.Println(append([]any{g.Tick}, values...)...)
	}
}

func (g *game) sayKeysAndMouse() {
	down, up := inpututil.AppendJustPressedKeys(nil), inpututil.AppendJustReleasedKeys(nil)
	g.say(len(down) > 0, "down", down)
	g.say(len(up) > 0, "up", up)
	typed := ebiten.AppendInputChars(nil)
	g.say(len(typed) > 0, "typed", string(typed))
	x, y := ebiten.CursorPosition()
	g.say(inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft), "click", x, y)
	_, wheel := ebiten.Wheel()
	g.say(wheel != 0, "wheel", wheel)
	g.note(x, y, ebiten.IsKeyPressed(ebiten.KeyShift), inpututil.KeyPressDuration(ebiten.KeyArrowRight), inpututil.MouseButtonPressDuration(ebiten.MouseButtonRight))
}

func (g *game) sayOtherDevices() {
	for _, id := range inpututil.AppendJustPressedTouchIDs(nil) {
		x, y := ebiten.TouchPosition(id)
		g.say(true, "touch", id, x, y)
	}
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		g.say(inpututil.IsStandardGamepadButtonJustPressed(id, ebiten.StandardGamepadButtonRightBottom),
			"pad", id, ebiten.GamepadName(id), ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal))
	}
	if dropped := ebiten.DroppedFiles(); dropped != nil {
		name := must(fs.ReadDir(dropped, "."))[0].Name()
		g.say(true, "dropped", name, string(must(fs.ReadFile(dropped, name))))
	}
}

// tone is a stream of the game's own, which the sound device reads.
type tone struct{ at int }

func (t *tone) Read(b []byte) (int, error) {
	t.at += len(b)
	return len(b), nil
}

var music = new(tone)

func init() {
	games["devices"] = func(g *game) {
		var field textinput.Field
		field.Focus()
		g.Last = 1 << 30
		g.update = func(tick int) {
			g.sayKeysAndMouse()
			g.sayOtherDevices()
			g.say(must(field.HandleInput(0, 0)), "field", field.Text())
			if ebiten.IsKeyPressed(ebiten.KeyQ) {
				g.Last = tick
			}
		}
	}
	games["window"] = func(g *game) {
		g.note(ebiten.Monitor().Name(), ebiten.Monitor().DeviceScaleFactor(), len(ebiten.AppendMonitors(nil)))
		g.Last = 1 << 30
		g.update = func(tick int) {
			g.say(tick == 2, "ready")
			g.sayKeysAndMouse()
			g.note(ebiten.ActualTPS(), ebiten.ActualFPS(), ebiten.IsFocused(), ebiten.KeyName(ebiten.KeyA))
			g.note(ebiten.WindowPosition())
			g.note(ebiten.WindowSize())
			g.note(ebiten.Monitor().Size())
			if ebiten.IsKeyPressed(ebiten.KeyQ) {
				g.Last = tick
			}
		}
		g.layout = func(width, height int) { g.note("layout", width, height) }
		g.draw = func(screen *ebiten.Image) {
			screen.Fill(color.Gray{uint8(rand.N(256))})
			g.note("draw", screen.At(3, 3))
		}
	}
	games["pixels"] = func(g *game) {
		img := ebiten.NewImage(4, 4)
		g.Last = 2
		g.update = func(tick int) {
			img.Fill(color.RGBA{10, 20, 30, 255})
			img.Set(1, 2, color.RGBA{200, 0, 0, 255})
			g.say(tick == 1, img.At(0, 0), img.At(1, 2))
		}
	}
	games["audio"] = func(g *game) {
		context := audio.NewContext(48000)
		beep := context.NewPlayerFromBytes(make([]byte, 4*4800))
		beep.Play()
		must(context.NewPlayer(music)).Play()
		g.update = func(tick int) {
			g.note(context.IsReady(), beep.Position())
			if g.Last = tick + 1; !beep.IsPlaying() {
				g.Last = tick
			}
			time.Sleep(2 * time.Millisecond)
		}
	}
}
