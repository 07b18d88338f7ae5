package watch

import (
	"context"
	"strings"
	"sync"

	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/shader/scene"
)

// checker checks the latest scene with a driver of its own, so that a slow
// check never stands between a save and its picture.
type checker struct {
	jobs    chan job
	results chan checked
	stop    func()
}

type job struct {
	scene  *scene.Scene
	serial int
}

type checked struct {
	text   string
	serial int
}

func startChecker(ctx context.Context, like *shader.Debugger) *checker {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	c := &checker{jobs: make(chan job, 1), results: make(chan checked), stop: func() { cancel(); running.Wait() }}
	d := &shader.Debugger{Timeout: like.Timeout}
	running.Go(func() {
		defer d.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case j := <-c.jobs:
				select {
				case <-ctx.Done():
				case c.results <- checked{report(ctx, d, j.scene), j.serial}:
				}
			}
		}
	})
	return c
}

// ask replaces the scene that is waiting, if one is.
func (c *checker) ask(s *scene.Scene, serial int) {
	select {
	case <-c.jobs:
	default:
	}
	c.jobs <- job{s, serial}
}

func report(ctx context.Context, d *shader.Debugger, s *scene.Scene) string {
	defer d.Forget()
	c, err := d.CheckScene(ctx, s, shader.CheckOptions{OwnOnly: true})
	if err != nil {
		return "could not check: " + err.Error()
	}
	var text strings.Builder
	c.WriteText(&text)
	return text.String()
}
