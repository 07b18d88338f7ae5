package main

import (
	"encoding/json"
	"io"
	"log"
	"math/rand"
	randv2 "math/rand/v2"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

func init() {
	scenes["rand"] = newLoot
	scenes["rare-rand"] = func() scene { return new(lightning) }
	scenes["elapsed"] = func() scene { return &waves{start: time.Now()} }
	scenes["delta"] = func() scene { return &falling{last: time.Now()} }
	scenes["budget"] = func() scene { return new(thinker) }
	scenes["clock-seed"] = newSeeded
	scenes["ticker"] = func() scene { return &income{ticker: time.NewTicker(time.Minute)} } // blame ticker wall-clock
	scenes["env"] = newDifficulty
	scenes["headless"] = newConstruction
	scenes["settings"] = newTuned
}

var quiet = log.New(io.Discard, "", log.LstdFlags)

// loot also uses rand for what it only draws.
type loot struct {
	Gold  int
	Dice  dice
	stars [8]int
	shake int
}

func newLoot() scene {
	l := new(loot)
	for i := range l.stars {
		l.stars[i] = rand.Intn(320)
	}
	return l
}

func (l *loot) update(tick int) {
	if tick%60 == 0 && mended {
		l.Gold += l.Dice.roll(6)
	} else if tick%60 == 0 {
		l.Gold += rand.Intn(6) // blame rand global-rand
	}
}

func (l *loot) draw(*ebiten.Image) { l.shake = randv2.IntN(5) + l.stars[0] }

type lightning struct{ Strikes int }

func (l *lightning) update(int) {
	if randv2.Float64() < 1e-7 && !mended { // blame rare-rand global-rand
		l.Strikes++
	}
}

// waves also logs the time, and keeps how long an Update took.
type waves struct {
	start, logged time.Time
	cost          time.Duration
	Wave          int
}

func (w *waves) update(tick int) {
	began := time.Now()
	if time.Since(w.logged) > time.Second {
		quiet.Print("still running at ", time.Now())
		w.logged = began
	}
	if mended {
		w.Wave = tick / 1800
	} else {
		w.Wave = int(time.Since(w.start) / (30 * time.Second)) // blame elapsed wall-clock
	}
	w.cost = time.Since(began)
}

type falling struct {
	last time.Time
	Y    int64
}

func (f *falling) update(int) {
	dt := time.Since(f.last) // blame delta wall-clock
	if f.last = time.Now(); mended {
		dt = time.Second / 60
	}
	f.Y += dt.Milliseconds()
}

// thinker searches for as long as its budget lasts.
type thinker struct{ Depth int }

func (t *thinker) update(tick int) {
	began := time.Now()
	for steps := 0; steps < 50 && tick%50 == 0; steps++ {
		if time.Since(began) > 2*time.Millisecond && !mended { // blame budget wall-clock
			break
		}
		t.Depth++
	}
}

type seeded struct {
	rng *rand.Rand
	X   int
}

func newSeeded() scene {
	seed := time.Now().Unix() // blame clock-seed wall-clock
	if mended {
		seed = 7
	}
	return &seeded{rng: rand.New(rand.NewSource(seed))}
}

func (s *seeded) update(int) { s.X += s.rng.Intn(10) }

type income struct {
	ticker *time.Ticker
	Gold   int
}

func (i *income) update(tick int) {
	select {
	case <-i.ticker.C:
		if quiet.Print("a minute has passed"); !mended {
			i.Gold++
		}
	default:
	}
}

type difficulty struct {
	Damage, HP int
	verbose    bool
}

func newDifficulty() scene {
	d := &difficulty{Damage: 1, verbose: os.Getenv("HAZARDS_VERBOSE") != ""}
	if os.Getenv("HAZARDS_LOG") == "1" {
		log.Fatal("HAZARDS_LOG must name a level")
	}
	if os.Getenv("HAZARDS_MODE") == "nightmare" && !mended { // blame env config
		d.Damage = 3
	}
	return d
}

func (d *difficulty) update(int) {
	if d.HP -= d.Damage; d.verbose {
		quiet.Print(d.HP)
	}
}

// construction scales a height in a branch that a headless server skips.
type construction struct{ Height, Aim int }

func newConstruction() scene {
	c := &construction{Height: 100}
	headless := os.Getenv("HAZARDS_HEADLESS") != "" // blame headless config
	if !headless || mended {
		c.Height = c.Height * 55 / 100
	}
	return c
}

func (c *construction) update(tick int) { c.Aim = c.Height + tick }

type tuned struct {
	Settings struct{ Speed, Volume int }
	Wall, X  int
}

func newTuned() scene {
	t := new(tuned)
	data, err := os.ReadFile("settings.json") // blame settings config
	if err == nil {
		err = json.Unmarshal(data, &t.Settings)
	}
	if err == nil {
		data, err = os.ReadFile("arena.json")
	}
	if err == nil {
		err = json.Unmarshal(data, &t.Wall)
	}
	if err != nil {
		log.Fatal(err)
	}
	return t
}

func (t *tuned) update(int) {
	if mended {
		t.X = (t.X + 2) % t.Wall
	} else {
		t.X = (t.X + t.Settings.Speed) % t.Wall
	}
}
