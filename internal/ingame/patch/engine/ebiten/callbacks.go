package ebiten

import (
	"github.com/reprise/reprise/internal/ingame"
	enginehook "github.com/reprise/reprise/internal/ingame/patch/engine/hook"
	"github.com/reprise/reprise/internal/ingame/patch/engine/ui"
	"github.com/reprise/reprise/internal/wire"
)

// repriseGame is the ingame.Game whose callbacks the engine asks for.
type repriseGame struct{ *gameForUI }

func (g repriseGame) Layout(outside wire.Size) (inside wire.Size) {
	inside.Width, inside.Height = g.unpatchedLayout(outside.Width, outside.Height)
	return inside
}

func (g repriseGame) Deliver(events []wire.Event) error {
	g.unpatchedUpdateInputState(func(s *ui.InputState) { ui.RepriseApply(s, events) })
	return enginehook.RepriseRun()
}

func (g repriseGame) Update() error { return g.unpatchedUpdate() }
func (g repriseGame) Draw() error   { return g.unpatchedDrawOffscreen() }

func (g repriseGame) Final(s wire.Screen) { g.unpatchedDrawFinalScreen(s.Scale, s.OffsetX, s.OffsetY) }

func (g repriseGame) HasFinal() bool {
	_, ok := g.game.(FinalScreenDrawer)
	return ok
}

var (
	// repriseTapped says that the engine's callbacks are being recorded.
	repriseTapped  bool
	repriseDevices ui.RepriseDevices
	repriseEvents  []wire.Event // of the devices, for the coming Update
)

func (g *gameForUI) Layout(outsideWidth, outsideHeight float64) (float64, float64) {
	if !repriseTapped {
		return g.unpatchedLayout(outsideWidth, outsideHeight)
	}
	inside := ingame.Layout(repriseGame{g}, wire.Size{Width: outsideWidth, Height: outsideHeight})
	return inside.Width, inside.Height
}

func (g *gameForUI) UpdateInputState(read func(*ui.InputState)) {
	if !ingame.On() {
		g.unpatchedUpdateInputState(read)
		return
	}
	repriseEvents = repriseDevices.Read(read)
}

func (g *gameForUI) Update() error {
	switch {
	case !repriseTapped:
		return g.unpatchedUpdate()
	case ingame.OutOfTicks():
		return Termination
	}
	returned := false
	defer func() {
		if !returned {
			ingame.LastLook()
		}
	}()
	err := ingame.Update(repriseGame{g}, ingame.AppendPadEvents(repriseEvents, repriseReadPads()))
	returned = true
	return err
}

func (g *gameForUI) DrawOffscreen() error {
	if !repriseTapped {
		return g.unpatchedDrawOffscreen()
	}
	err := ingame.Draw(repriseGame{g})
	if err == nil {
		ingame.FrameShown(g.repriseLastFrame)
	}
	return err
}

func (g *gameForUI) DrawFinalScreen(scale, offsetX, offsetY float64) {
	if !repriseTapped || !(repriseGame{g}).HasFinal() {
		g.unpatchedDrawFinalScreen(scale, offsetX, offsetY)
		return
	}
	size := g.screen.Bounds().Size()
	ingame.Final(repriseGame{g}, wire.Screen{Width: size.X, Height: size.Y, Scale: scale, OffsetX: offsetX, OffsetY: offsetY})
}

// IsKeyPressed tells the monkey of the key.
func IsKeyPressed(key Key) bool {
	ingame.KeyAsked(int(key))
	return unpatchedIsKeyPressed(key)
}
