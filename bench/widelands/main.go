//go:build linux

// Command widelands times reprise diff against cmp, on two sync streams that
// differ near their end.
//
//	go build -o /tmp/reprise ./cmd/reprise
//	go run ./bench/widelands /tmp/reprise
package main

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

func main() {
	size := flag.Int("mb", 500, "the size of each stream")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: widelands [-mb N] REPRISE")
	}
	if err := run(flag.Arg(0), *size*1e6); err != nil {
		log.Fatal(err)
	}
}

func run(reprise string, size int) error {
	dir, err := os.MkdirTemp("", "widelands")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	a, b := filepath.Join(dir, "a.wss"), filepath.Join(dir, "b.wss")
	if err := errors.Join(writeStream(a, size, 1), writeStream(b, size, 2)); err != nil {
		return err
	}
	commands := [][]string{{"cmp", a, b}, {reprise, "diff", a, b}}
	costs := make([][]cost, len(commands))
	const rounds = 7
	for range rounds {
		for i, command := range commands {
			c, err := measure(command)
			if err != nil {
				return err
			}
			costs[i] = append(costs[i], c)
		}
	}
	for i, command := range commands {
		slices.SortFunc(costs[i], func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
		c := costs[i][rounds/2]
		fmt.Printf("%-8s CPU %.2f s, wall %.2f s, peak %d MB\n", filepath.Base(command[0]), c.cpu.Seconds(), c.wall.Seconds(), c.peak/1e6)
	}
	return nil
}

// writeStream writes the acts of 5,000 workers, of which the last draws lastValue.
func writeStream(name string, size int, lastValue uint32) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	w, random, u32 := bufio.NewWriter(f), rand.New(rand.NewPCG(1, 2)), binary.LittleEndian.AppendUint32
	for written := 0; written < size; {
		serial := 1 + random.Uint32N(5000)
		act := u32(u32(append(w.AvailableBuffer(), 0x68), uint32(written/50)), 128)
		act = append(u32(append(act, 0x95), serial), 13)
		if random.IntN(4) == 0 {
			act = u32(u32(append(act, 0xb8), serial), random.Uint32()&0x00ff00ff)
		}
		if random.IntN(2) == 0 {
			act = u32(append(act, 0x84), random.Uint32())
		}
		if written += len(act); written >= size {
			act = u32(append(act, 0x84), lastValue)
		}
		_, _ = w.Write(act) // Flush reports the error
	}
	return errors.Join(w.Flush(), f.Close())
}

type cost struct {
	cpu, wall time.Duration
	peak      int // bytes
}

func measure(command []string) (cost, error) {
	cmd := exec.Command(command[0], command[1:]...)
	start := time.Now()
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 {
		return cost{}, errors.Join(fmt.Errorf("%s found no difference: %s", command[0], output), err)
	}
	s := cmd.ProcessState
	return cost{s.UserTime() + s.SystemTime(), time.Since(start), int(s.SysUsage().(*syscall.Rusage).Maxrss) << 10}, nil
}
