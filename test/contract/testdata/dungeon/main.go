// Dungeon is the reader's own game, wherever the manual speaks of one. The tapes
// in ../v1 are of it, so what it computes must never change.
package main

import (
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/reprise/reprise/mark"
)

type Creature struct {
	HP int
	X  float64
}

type Game struct {
	Tick    int
	Player  Creature
	Units   []*Creature
	Wind    float64
	Bag     []string
	BagOpen bool
}

func (g *Game) Update() error {
	pressed := inpututil.IsKeyJustPressed
	if g.Tick++; g.BagOpen && pressed(ebiten.KeyEnter) {
		g.drink()
	}
	if pressed(ebiten.KeyI) {
		g.BagOpen = !g.BagOpen
		mark.Breadcrumb("the bag is open: %t", g.BagOpen)
	}
	if pressed(ebiten.KeyG) {
		g.Wind += 0.25
	}
	for i, u := range g.Units {
		if u.X += g.Wind; g.Tick%60 == 5*i {
			g.hit(i)
		}
	}
	return nil
}

func (g *Game) hit(i int) {
	g.Units[i].HP--
	g.Player.HP -= i / 3
	mark.Sync("hit", i, g.Units[i].HP)
}

func (g *Game) drink() {
	log.Print("drinking")
	g.Player.HP += len(g.Bag[0])
}

const glowSource = `//kage:unit pixels
package main

var Life float

func Fragment(at vec4) vec4 {
	return vec4(Life, 0, 0, 1)
}
`

var glow *ebiten.Shader

func (g *Game) Draw(screen *ebiten.Image) {
	screen.Fill(color.Gray{40})
	screen.DrawRectShader(16, 8, glow, &ebiten.DrawRectShaderOptions{Uniforms: map[string]any{"Life": float32(g.Player.HP) / 100}})
}

func (g *Game) Layout(int, int) (int, int) { return 64, 48 }

func main() {
	log.SetFlags(0)
	var err error
	if glow, err = ebiten.NewShader([]byte(glowSource)); err != nil {
		log.Fatal(err)
	}
	g := &Game{Player: Creature{HP: 100}, Wind: 0.5}
	for i := range 4 {
		g.Units = append(g.Units, &Creature{HP: 100, X: float64(10 * i)})
	}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
}
