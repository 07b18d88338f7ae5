//go:build linux

// Command crash measures what supervising adds to start-up, how soon a report is
// on disk, and how long a thousand take to group.
//
//	go build -o /tmp/reprise ./cmd/reprise
//	go run ./bench/crash /tmp/reprise
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: crash REPRISE")
	}
	dir, err := os.MkdirTemp("", "crash")
	if err == nil {
		err = run(os.Args[1], dir)
		_ = os.RemoveAll(dir) // it is temporary
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(reprise, dir string) error {
	binary, tapes := filepath.Join(dir, "probe"), filepath.Join(dir, "tapes")
	if said, err := exec.Command(reprise, "build", "--strip", "--symbols", filepath.Join(dir, "symbols"), "-o", binary, "./bench/crash/testdata/probe").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, said)
	}
	var plain, plainCPU, supervised, supervisedCPU, reported []time.Duration
	for i := range 100 {
		for _, off := range []string{"1", ""} {
			cmd := exec.Command(binary, strconv.Itoa(i%3))
			cmd.Env = []string{"REPRISE_DIR=" + tapes, "REPRISE_OFF=" + off, "HOME=" + dir}
			began := time.Now()
			said, _ := cmd.Output() // it crashes
			ended := time.Now()
			var ns int64
			var cpu time.Duration
			if _, err := fmt.Sscan(string(said), &ns, &cpu); err != nil {
				return fmt.Errorf("the game said %q", said)
			}
			if inMain := time.Unix(0, ns); off != "" {
				plain, plainCPU = append(plain, inMain.Sub(began)), append(plainCPU, cpu)
			} else {
				supervised, supervisedCPU = append(supervised, inMain.Sub(began)), append(supervisedCPU, cpu)
				reported = append(reported, ended.Sub(inMain))
			}
		}
	}
	show("to main, unsupervised", plain)
	show("to main, supervised", supervised)
	show("CPU to main, unsupervised", plainCPU)
	show("CPU to main, supervised", supervisedCPU)
	show("from the death to the supervisor's end", reported)
	return group(reprise, tapes)
}

func show(what string, times []time.Duration) {
	slices.Sort(times)
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	fmt.Printf("%-40s least %.1f ms, median %.1f ms, most %.1f ms\n", what, ms(times[0]), ms(times[len(times)/2]), ms(times[len(times)-1]))
}

// group copies the hundred reports to make a thousand.
func group(reprise, dir string) error {
	files, _ := filepath.Glob(filepath.Join(dir, "*.tape")) // the pattern is well formed
	for i := range 1000 - len(files) {
		data, err := os.ReadFile(files[i%len(files)])
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("copy-%d.tape", i)), data, 0o644)
		}
		if err != nil {
			return err
		}
	}
	cmd, began := exec.Command(reprise, "crash", dir), time.Now()
	said, err := cmd.Output()
	if err != nil {
		return err
	}
	summary, _, _ := strings.Cut(string(said), "\n")
	fmt.Printf("%-40s %.2f s, %.2f s of CPU\n", summary, time.Since(began).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	return nil
}
