// Duel is a small rollback game with no engine: two players, who play by themselves,
// shoot along five lanes. Each peer guesses the other's input, and simulates again
// when it guessed wrong.
//
//	duel -host 127.0.0.1:7000 -lag 40ms -jitter 20ms
//	duel -join 127.0.0.1:7000 -lag 40ms -jitter 20ms -rejoin 300
//
// With neither both play in one process, and nothing is guessed.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/reprise/reprise/mark"
	"github.com/reprise/reprise/mark/lockstep"
)

var (
	host    = flag.String("host", "", "wait for a guest at this `address`")
	join    = flag.String("join", "", "join the host at this `address`")
	lag     = flag.Duration("lag", 0, "hold each packet back this long")
	jitter  = flag.Duration("jitter", 0, "and up to this much longer")
	rejoin  = flag.Int64("rejoin", 0, "as a guest, drop out and come back every so many `frames`")
	frames  = flag.Int64("frames", 1200, "the length of the match")
	seed    = flag.Uint64("seed", 1, "the match, which both peers must name alike")
	fast    = flag.Bool("fast", false, "do not keep to 60 frames a second")
	fault   = flag.String("fault", "", "plant a fault: clone or viewpoint")
	logTo   = flag.String("log", "", "write the command log to this `file`")
	logFrom = flag.String("replay", "", "check this command log's `file`, and play no match")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	run := play
	if *logFrom != "" {
		run = replay
	}
	if !slices.Contains([]string{"", "clone", "viewpoint"}, *fault) {
		log.Fatalf("there is no fault called %q", *fault)
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func play() error {
	g := &Game{Arena: newArena(*seed), seed: *seed}
	mark.Viewpoint(&localPlayer, 0, 1)
	mark.Rollback(g.Arena.Clone, g.restore)
	mark.Saves(g.save, g.load)
	if *logTo != "" {
		file, err := os.Create(*logTo)
		if err != nil {
			return err
		}
		buffered := bufio.NewWriter(file)
		defer file.Close()
		defer buffered.Flush()
		g.log = buffered
	}
	if *join != "" {
		localPlayer = 1
	}
	if *host != "" || *join != "" {
		conn, err := connect()
		if err != nil {
			return err
		}
		g.link = newLink(conn)
	}
	g.begin()
	mark.Loop(g, g.update)
	g.link.close()
	a := &g.Arena
	fmt.Printf("frame %d: wins %d to %d, life %d to %d\n", a.Frame, a.Fighters[0].Wins, a.Fighters[1].Wins, a.Fighters[0].Life, a.Fighters[1].Life)
	if err := g.sync.Err(); err != nil {
		fmt.Println(err)
	}
	return g.err
}

func replay() error {
	file, err := os.Open(*logFrom)
	if err != nil {
		return err
	}
	defer file.Close()
	var g Game
	step := func(commands []byte) error {
		if len(commands) != len(Inputs{}) {
			return errors.New("these are not the commands of a duel")
		}
		g.Arena.Step(Inputs{Input(commands[0]), Input(commands[1])})
		return nil
	}
	n, err := lockstep.Replay(file, func(setup []byte) (any, func([]byte) error, error) { return &g.Arena, step, g.load(setup) })
	fmt.Println(n, "frames are as logged")
	return err
}
