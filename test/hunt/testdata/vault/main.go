// Command vault is a game with planted bugs. Its arguments name those that are on.
package main

import (
	"image/color"
	"log"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

const speed = 2

var pad = []ebiten.Key{
	ebiten.KeyUp, ebiten.KeyDown, ebiten.KeyLeft, ebiten.KeyRight, ebiten.KeyA, ebiten.KeyB, ebiten.KeyC, ebiten.KeyD,
}

// lock opens for its keys in order, and begins again at any other.
type lock struct{ Progress int }

func (l *lock) opens(code ...ebiten.Key) bool {
	for _, key := range pad {
		switch {
		case !inpututil.IsKeyJustPressed(key):
		case key == code[l.Progress]:
			if l.Progress++; l.Progress == len(code) {
				l.Progress = 0
				return true
			}
		default:
			l.Progress = 0
		}
	}
	return false
}

type mood int

func (m mood) String() string { return [...]string{"Calm", "Wary", "Furious"}[m] }

type player struct {
	X, Y   int
	HP     int
	HasKey bool
	Mood   mood
}

type mote struct{ X, Y, Speed float64 }

type game struct {
	Tick   int
	Player player
	Lock   lock
	Motes  []mote // noise, which a search must see past
	Bag    int
	Secret string
	Since  time.Time

	bugs  []string
	hoard [][]byte
}

func (g *game) has(bug string) bool { return slices.Contains(g.bugs, bug) }

func pressed(key ebiten.Key) bool { return inpututil.IsKeyJustPressed(key) }

func (g *game) Update() error {
	g.Tick++
	for i := range g.Motes {
		m := &g.Motes[i]
		if m.Y += m.Speed; m.Y > 240 {
			*m = mote{320 * rand.Float64(), 0, 1 + rand.Float64()}
		}
	}
	g.walk()
	g.locks()
	g.traps()
	g.outside()
	if g.has("ends") && g.Tick == 200 {
		return ebiten.Termination
	}
	return nil
}

func (g *game) walk() {
	p := &g.Player
	for i, step := range [][2]int{{0, -1}, {0, 1}, {-1, 0}, {1, 0}} {
		if ebiten.IsKeyPressed(pad[i]) {
			p.X, p.Y = min(max(p.X+speed*step[0], 0), 320), min(max(p.Y+speed*step[1], 0), 240)
		}
	}
	if p.X > 300 && p.Y < 20 && pressed(ebiten.KeyA) {
		p.HasKey = true
	}
	if g.has("quest") && p.HasKey && p.X < 20 && p.Y > 220 && g.Lock.opens(ebiten.KeyB, ebiten.KeyC, ebiten.KeyD) {
		panic("the door has no room behind it")
	}
	if g.has("hurts") && pressed(ebiten.KeyH) {
		p.HP -= 4
		p.Mood = min(p.Mood+1, 2)
	}
}

// locks names its keys so that a hunt cannot read their order from the source.
func (g *game) locks() {
	up, down, left, right, a, b, c, d := pad[0], pad[1], pad[2], pad[3], pad[4], pad[5], pad[6], pad[7]
	switch {
	case g.has("three") && g.Lock.opens(a, left, c):
		panic("three presses")
	case g.has("five") && g.Lock.opens(right, b, up, d, left):
		panic("five presses")
	case g.has("seven") && g.Lock.opens(down, c, left, a, up, d, right):
		panic("seven presses")
	case g.has("twelve") && g.Lock.opens(up, up, down, down, left, right, left, right, b, a, d, c):
		panic("twelve presses")
	}
}

func (g *game) traps() {
	if g.has("one") && pressed(ebiten.KeyQ) {
		var nobody *player
		nobody.HP++ // the shallow bug
	}
	if g.has("bag") {
		if pressed(ebiten.KeyP) {
			g.Bag++
		}
		if pressed(ebiten.KeyO) {
			_ = make([]int, 3)[g.Bag]   // too many
			_ = make([]int, 3)[g.Bag-1] // too few
		}
	}
	if x, y := ebiten.CursorPosition(); g.has("button") && inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && x > 280 && y > 200 {
		panic("the corner button")
	}
	if g.has("order") && ebiten.IsKeyPressed(ebiten.KeyG) {
		for _, gold := range map[string]int{"a": 1, "b": 2, "c": 3, "d": 4} { // in any order
			g.Bag = gold
		}
	}
	if g.has("hang") && pressed(ebiten.KeyF) {
		for g.Tick > 0 { // for ever
		}
	}
	if g.has("hoard") && pressed(ebiten.KeyM) {
		for {
			g.hoard = append(g.hoard, []byte(strings.Repeat("x", 1<<20)))
		}
	}
	if g.has("twins") && pressed(ebiten.KeyY) {
		if !ebiten.IsKeyPressed(ebiten.KeyU) {
			panic("the easy twin")
		}
		panic("the hard twin")
	}
	if g.has("timer") && pressed(ebiten.KeyT) {
		time.AfterFunc(5*time.Second, func() { panic("the fuse has burnt down") })
	}
	if g.has("slow") && pressed(ebiten.KeyL) && g.Since.IsZero() {
		g.Since = time.Now()
	}
	if g.has("slow") && !g.Since.IsZero() && time.Since(g.Since) > 3*time.Second {
		panic("three seconds later")
	}
}

// outside uses the world beyond the game.
func (g *game) outside() {
	if g.has("saves") && pressed(ebiten.KeyS) {
		if err := os.WriteFile("save.txt", []byte("saved"), 0o644); err != nil {
			log.Fatal(err)
		}
		if conn, err := net.Dial("tcp", os.Getenv("VAULT_SERVER")); err == nil {
			conn.Close()
		}
	}
	if g.has("secret") && g.Secret == "cursed" && pressed(ebiten.KeyX) {
		panic("a cursed save")
	}
}

func (g *game) Draw(screen *ebiten.Image) {
	screen.Fill(color.Black)
	if g.has("draw") && ebiten.IsKeyPressed(ebiten.KeyTab) && g.Player.X > 200 {
		panic("the map is too small")
	}
}

func (g *game) Layout(int, int) (int, int) { return 320, 240 }

func main() {
	g := &game{Player: player{X: 160, Y: 120, HP: 10}, Motes: slices.Repeat([]mote{{Y: 241}}, 12), bugs: os.Args[1:]}
	if g.has("secret") {
		secret, _ := os.ReadFile("secret.txt")
		g.Secret = string(secret)
	}
	if g.has("refuses") {
		log.Fatal("no server to join")
	}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
	if g.has("leaves") && g.Player.X > 160 {
		panic("saving on the way out")
	}
}
