// Command shader times a probe, a save under watch, and a check of 0 A.D.
// Mesa's cache of compiled shaders is off, except where a line says otherwise.
//
//	go build -o /tmp/reprise ./cmd/reprise
//	go run ./bench/shader /tmp/reprise
package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const runs = 11

func main() {
	mods := flag.String("mods", "/usr/share/games/0ad/mods", "where 0 A.D.'s mods are")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: shader [-mods DIR] REPRISE")
	}
	if err := measure(flag.Arg(0), *mods); err != nil {
		log.Fatal(err)
	}
}

func measure(reprise, mods string) error {
	dir, err := os.MkdirTemp("", "shader")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, os.DirFS("examples/decal")); err != nil {
		return err
	}
	scene := filepath.Join(dir, "scene.json")
	cold, warm := "MESA_SHADER_CACHE_DISABLE=true", "MESA_SHADER_CACHE_DIR="+dir
	probe := []string{"probe", scene, "terrain.frag:24", "normal"}
	for _, c := range []struct {
		name, env    string
		runs, status int
		args         []string
	}{
		{"probe a pixel", cold, runs, 0, append(probe, "--pixel", "128,128")},
		{"probe to a picture", cold, runs, 0, append(probe, "-o", filepath.Join(dir, "out.png"))},
		{"the same, with the cache", warm, runs, 0, append(probe, "-o", filepath.Join(dir, "out.png"))},
		{"bisect", cold, 3, 1, []string{"bisect", scene}},
		{"check 0 A.D.", cold, 1, 1, []string{"check", mods}},
	} {
		var walls, cpus []time.Duration
		for range c.runs {
			cmd, began := command(reprise, c.env, c.args...), time.Now()
			if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != c.status {
				return fmt.Errorf("%s: %w: %s", c.name, err, out)
			}
			walls, cpus = append(walls, time.Since(began)), append(cpus, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
		fmt.Printf("%-26s wall %5d ms  user+sys %5d ms\n", c.name, median(walls), median(cpus))
	}
	return timeSaves(command(reprise, cold, "watch", scene, "--no-open"), filepath.Join(dir, "sun.glsl"))
}

func command(reprise, env string, args ...string) *exec.Cmd {
	cmd := exec.Command(reprise, append([]string{"shader"}, args...)...)
	cmd.Env = append(cmd.Environ(), env)
	return cmd
}

func median(all []time.Duration) (ms int64) {
	slices.Sort(all)
	return all[len(all)/2].Milliseconds()
}

// timeSaves edits an include, and waits for the page's server to send the picture.
func timeSaves(watch *exec.Cmd, include string) error {
	text, readErr := os.ReadFile(include)
	out, err := watch.StdoutPipe()
	if err := cmp.Or(readErr, err, watch.Start()); err != nil {
		return err
	}
	defer func() { _ = errors.Join(watch.Process.Signal(os.Interrupt), watch.Wait()) }()
	url, _ := bufio.NewReader(out).ReadString('\n')
	response, err := http.Get(strings.TrimSpace(url) + "frames")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	events := bufio.NewReader(response.Body)
	await := func(serial int, checked bool) error {
		for {
			line, err := events.ReadString('\n')
			if err != nil || strings.Contains(line, fmt.Sprintf(`{"serial":%d,`, serial)) && (!checked || strings.Contains(line, `"checked":true`)) {
				return err
			}
		}
	}
	var delays []time.Duration
	for i := range runs {
		edited := strings.Replace(string(text), "0.0)", fmt.Sprintf("0.%03d)", i+1), 1)
		err, began := await(i+1, true), time.Now()
		if err := cmp.Or(err, os.WriteFile(include, []byte(edited), 0o666), await(i+2, false)); err != nil {
			return err
		}
		delays = append(delays, time.Since(began))
	}
	fmt.Printf("%-26s wall %5d ms\n", "save to new picture", median(delays))
	return nil
}
