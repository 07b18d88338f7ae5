// Command zeroad times reprise diff on two folders of 0 A.D. dumps against
// diff -r on their text. The installed game writes the folders.
//
//	go build -o /tmp/reprise ./cmd/reprise
//	go run ./bench/zeroad /tmp/reprise
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const start = `start {"settings":{"PlayerData":[{"Civ":"athen"},{"Civ":"spart"}],"Seed":7,"AISeed":0,"TriggerScripts":[],"VictoryConditions":[]},` +
	`"map":"maps/skirmishes/skirmish_demo_2p","mapType":"skirmish","mods":[{"mod":"public","name":"0ad","version":"0.0.26","ignoreInCompatibilityChecks":false}]}`

func main() {
	turns := flag.Int("turns", 100, "the turns in each folder")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: zeroad [-turns N] REPRISE")
	}
	if err := compare(flag.Arg(0), *turns); err != nil {
		log.Fatal(err)
	}
}

func compare(reprise string, turns int) error {
	home, err := os.MkdirTemp("", "zeroad")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	base := filepath.Join(home, "base")
	if err := writeDumps(reprise, base, turns, -1); err != nil {
		return err
	}
	// A fault on the last turn is the worst case: reprise cannot stop early,
	// and diff has only one pair of files to work through.
	for status, name := range []string{"equal", "last turn differs"} {
		other := filepath.Join(home, name)
		if err := writeDumps(reprise, other, turns, status*turns-1); err != nil {
			return err
		}
		for _, command := range [][]string{{"diff", "-r", "-x", "*.dat"}, {reprise, "diff"}} {
			wall, cpu, err := medians(append(command, base, other), status)
			if err != nil {
				return err
			}
			fmt.Printf("%-18s %-8s wall %4d ms  user+sys %4d ms\n", name, filepath.Base(command[0]), wall.Milliseconds(), cpu.Milliseconds())
		}
	}
	return nil
}

// writeDumps plays a game in which a soldier is told to walk on one turn, if any.
func writeDumps(reprise, dir string, turns, walkAt int) error {
	text := start + "\n"
	for turn := range turns {
		if text += fmt.Sprintf("turn %d 200\n", turn); turn == walkAt {
			text += `cmd 1 {"type":"walk","entities":[988],"x":470,"z":350}` + "\n"
		}
		text += "end\n"
	}
	if err := os.WriteFile(dir+".txt", []byte(text), 0o644); err != nil {
		return err
	}
	if out, err := exec.Command(reprise, "replay", dir+".txt", "--dumps", dir).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

func medians(command []string, status int) (wall, cpu time.Duration, err error) {
	const rounds = 9
	var walls, cpus []time.Duration
	for range rounds {
		cmd, began := exec.Command(command[0], command[1:]...), time.Now()
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
			return 0, 0, errors.Join(fmt.Errorf("%q did not exit %d", command, status), err)
		}
		walls, cpus = append(walls, time.Since(began)), append(cpus, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	return walls[rounds/2], cpus[rounds/2], nil
}
