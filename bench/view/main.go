// Command view times the viewer's answers for a tape, as its page asks for them.
// Run it where reprise view would find the game:
//
//	go run ./bench/view REPRISE TAPE TICKS [PATH]
//
// PATH is a value to keep open in the state tree.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const rounds = 60

type server struct {
	*exec.Cmd
	address string
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func start() server {
	cmd := exec.Command(os.Args[1], "view", "--no-open", os.Args[2])
	stdout := must(cmd.StdoutPipe())
	must(0, cmd.Start())
	return server{cmd, strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n')))}
}

func (s server) stop() {
	must(0, s.Process.Signal(os.Interrupt))
	must(0, s.Wait())
}

func (s server) ask(method, format string, args ...any) string {
	reply := must(http.DefaultClient.Do(must(http.NewRequest(method, s.address+"api/"+fmt.Sprintf(format, args...), nil))))
	defer reply.Body.Close()
	body := string(must(io.ReadAll(reply.Body)))
	if reply.StatusCode != http.StatusOK || strings.HasPrefix(body, `<div class="problem"`) {
		log.Fatalf("%s: %s %s %s", format, reply.Status, reply.Header.Get("Picture-Problem"), body)
	}
	return body
}

// cpu returns the time that the server's own process has used.
func (s server) cpu() time.Duration {
	_, stat, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.Process.Pid)))), ") ")
	fields := strings.Fields(stat)
	return time.Duration(must(strconv.Atoi(fields[11]))+must(strconv.Atoi(fields[12]))) * 10 * time.Millisecond
}

func (s server) measure(name string, n int, round func(i int)) {
	var took []time.Duration
	before := s.cpu()
	for i := range n {
		began := time.Now()
		round(i)
		took = append(took, time.Since(began))
	}
	slices.Sort(took)
	fmt.Printf("%-28s %8.1f ms of CPU, %8.1f ms median wall\n", name, (s.cpu()-before).Seconds()*1e3/float64(n), took[n/2].Seconds()*1e3)
}

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: view REPRISE TAPE TICKS [PATH]")
	}
	ticks, path := must(strconv.Atoi(os.Args[3])), url.QueryEscape(append(os.Args, "")[4])
	lanes := func(s server, from, to int) { s.ask("POST", "lanes?from=%d&to=%d&width=1200", from, to) }
	look := func(s server, tick int, exact string) {
		s.ask("GET", "picture?tick=%d%s", tick, exact)
		s.ask("POST", "tree?tick=%d&path=%s", tick, path)
		s.ask("POST", "log?tick=%d", tick)
	}

	s := start()
	s.measure("first opening, to the end", 1, func(int) {
		s.ask("POST", "tree?tick=1")
		for lanes(s, 0, ticks); !strings.Contains(s.ask("POST", "status"), `"jobs":[]`); {
			time.Sleep(300 * time.Millisecond)
		}
	})
	s.stop()

	began := time.Now()
	s = start()
	defer s.stop()
	s.ask("GET", "picture?tick=1&exact")
	fmt.Printf("%-28s %8.1f ms of CPU, %8.1f ms wall\n", "start to first picture", s.cpu().Seconds()*1e3, time.Since(began).Seconds()*1e3)
	look(s, 1, "")
	s.measure("drag", rounds, func(int) { look(s, 1+rand.IntN(ticks), "") })
	s.measure("zoom", rounds, func(i int) { lanes(s, i, ticks-i) })
	middle := ticks/2 + 7
	s.measure("the very frame, after a jump", 1, func(int) { look(s, middle, "&exact") })
	s.measure("step back", rounds, func(i int) { look(s, middle-1-i, "&exact") })
	s.measure("step forward", rounds, func(i int) { look(s, middle-rounds+1+i, "&exact") })
}
