package ingame

import (
	"errors"
	"fmt"
	"os"
	goruntime "runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/ingame/patch/runtime"
	"github.com/reprise/reprise/internal/wire"
)

const (
	// How often the observer looks for a request. With a limit of memory or a
	// timeout to watch, lateness shows.
	observeEvery        = 400 * time.Millisecond
	observeCloselyEvery = 5 * time.Millisecond

	// A goroutine that may be spinning is looked at this often, within this time.
	stallSamples  = 24
	stallSampling = 250 * time.Millisecond

	maxStacks  = wire.SlotSize / 2
	maxMessage = 64 << 10
)

var (
	// speaking is held by whoever writes the last words, and is never given
	// back by one that goes on to end the process.
	speaking sync.Mutex
	// spoken says that os.Exit is being called by the holder of speaking.
	spoken bool
	// mainTask owes the engine a return until the loop begins.
	mainTask *runtime.RepriseTask
	// atTapeEnd gathers what autopsy is to say.
	atTapeEnd wire.LastWords
	// closely tells the observer to look more often from now on.
	closely = make(chan struct{}, 1)
)

// startBlackBox must come before there are tasks, so that the observer is none.
func startBlackBox() {
	box, prints := &runtime.RepriseBlackBox, &link.Box.Prints
	box.Printed, box.Dying, box.Text = &prints.Printed, &prints.Dying, prints.Text[:]
	box.Exit = func(status int) {
		if status == 0 { // which alone shows nothing: on Windows, whoever kills a hung game picks its status
			link.Progress.Callbacks.Add(2)
		}
		if status != 0 && !spoken {
			LastLook()
			hook.Unrecorded(func() {
				speaking.Lock()
				speak(wire.LastWords{Occasion: wire.OnExit, Goroutine: runtime.RepriseGoid()})
			})
		}
	}
	if config.Watch.MaxMemory > 0 {
		observeClosely()
	}
	go observe()
}

func observeClosely() {
	select {
	case closely <- struct{}{}:
	default:
	}
}

// observe answers the supervisor, whatever the game's own goroutines are doing.
func observe() {
	for rounds := time.NewTicker(observeEvery); ; {
		select {
		case <-closely:
			rounds.Reset(observeCloselyEvery)
		case <-rounds.C:
		}
		watchMemory()
		watchTimeouts()
		if link.Box.Request.Load() == wire.RequestStall {
			speaking.Lock()
			speak(sampled(wire.OnStall, owingGoroutine()))
			speaking.Unlock()
			link.Box.Request.CompareAndSwap(wire.RequestStall, 0)
		}
	}
}

// owingGoroutine returns the one that the engine is waiting for.
func owingGoroutine() uint64 {
	if t := loop.task; t != nil {
		return runtime.RepriseGoroutine(&t.RepriseTask)
	}
	return runtime.RepriseGoroutine(mainTask)
}

func allStacks() string {
	for size := 64 << 10; ; size *= 4 {
		buf := make([]byte, size)
		if n := goruntime.Stack(buf, true); n < size || size >= maxStacks {
			return string(buf[:n])
		}
	}
}

// sampled looks several times at a goroutine and at all that are running: what
// the looks share is a loop.
func sampled(occasion wire.Occasion, goroutine uint64) wire.LastWords {
	words := wire.LastWords{Occasion: occasion, Goroutine: goroutine}
	heading := "goroutine " + strconv.FormatUint(goroutine, 10) + " "
	for began := time.Now(); len(words.Samples) < stallSamples && time.Since(began) < stallSampling; time.Sleep(time.Millisecond) {
		sample := ""
		for stack := range strings.SplitSeq(allStacks(), "\n\n") {
			if (strings.HasPrefix(stack, heading) || strings.Contains(stack, " [runnable")) && len(sample)+len(stack) < maxStacks/2/stallSamples {
				sample += stack + "\n\n"
			}
		}
		words.Samples = append(words.Samples, sample)
	}
	return words
}

func speak(words wire.LastWords) {
	words.Message, words.Stacks = words.Message[:min(len(words.Message), maxMessage)], allStacks()
	link.Box.Words.Store(words)
}

// die ends the process in a way that no recover can stop. The caller holds
// speaking, and is not being recorded.
func die(words wire.LastWords) {
	speak(words)
	spoken = true
	os.Exit(2)
}

// Assert is a mark.Assert that has failed.
func Assert(format string, args []any) {
	LastLook()
	hook.Unrecorded(func() {
		message := fmt.Sprintf(format, args...)
		speaking.Lock()
		die(wire.LastWords{Occasion: wire.OnAssert, Message: message, Goroutine: runtime.RepriseGoid()})
	})
}

// Breadcrumb is mark.Breadcrumb.
func Breadcrumb(format string, args []any) {
	hook.Unrecorded(func() {
		link.Box.Crumbs.Add(wire.Crumb{Tick: wire.Tick(link.Progress.Tick.Load()), Text: fmt.Sprintf(format, args...)})
	})
}

// noteFailure keeps an error that Update returned.
func noteFailure(err error) {
	failure := wire.Failure{Message: fmt.Sprintf("%.*s", maxMessage/4, fmt.Sprint(err))}
	for _, v := range hook.Variables {
		if sentinel, ok := v.Pointer.(*error); ok && *sentinel != nil && errors.Is(err, *sentinel) {
			failure.Sentinel = true
		}
	}
	link.Box.Failure.Store(failure)
}

// stopWaiting ends a replay in which all tasks wait for something that the
// recording died before.
func (s *scheduler) stopWaiting() {
	atTapeEnd.Deadlock = s.timers.Len() == 0 && len(s.outside) == 0 && !config.Parallel
	for _, t := range s.tasks {
		atTapeEnd.Deadlock = atTapeEnd.Deadlock && t.waits == forRuntime
	}
	stop(wire.StopTapeEnd)
}

// autopsy tells the supervisor how a replay stands at the end of a tape whose
// recording died there.
func autopsy() {
	time.Sleep(config.Watch.Linger)
	awaitTimeouts()
	speaking.Lock()
	words := atTapeEnd
	words.Occasion, words.Goroutine = wire.OnTapeEnd, owingGoroutine()
	if config.Watch.MaxMemory > 0 {
		words.Allocations = biggestAllocations()
	}
	speak(words)
}
