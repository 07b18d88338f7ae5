// Command check times reprise check on the examples, over 1,000 ticks and with a warm
// build cache. Run it from the top of the checkout:
//
//	go build -o /tmp/reprise ./cmd/reprise
//	go run ./bench/check /tmp/reprise [EXAMPLE...]
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"time"
)

// noRebuild are the kinds that vary the build which record uses.
const noRebuild = "map-order,select-order,global-rand,wall-clock,draw-mutation,goroutine-order,sort-ties,pool-reuse,config,leftover-state"

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: check REPRISE [EXAMPLE...]")
	}
	examples := os.Args[2:]
	if len(examples) == 0 {
		examples = []string{"towers", "comets", "skirmish"}
	}
	for _, example := range examples {
		measure(example) // warms the cache
		fmt.Println(measure(example))
	}
}

func measure(example string) string {
	cmd := exec.Command(os.Args[1], "check", "./examples/"+example, "--json", "--vary", noRebuild)
	began := time.Now()
	out, err := cmd.Output()
	var result struct {
		Findings []json.RawMessage
		Runs     int
	}
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() > 1 || json.Unmarshal(out, &result) != nil {
		log.Fatalf("%s: %v\n%s", example, err, out)
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return fmt.Sprintf("%-10s %d findings, %d runs, %.1f s of CPU, %.1f s in all", example, len(result.Findings), result.Runs, cpu.Seconds(), time.Since(began).Seconds())
}
