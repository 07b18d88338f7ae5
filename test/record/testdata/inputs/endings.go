package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"time"
)

func endsAt20(name string, end func()) {
	games[name] = func(g *game) {
		g.update = func(tick int) {
			if g.say(true, rand.Int()); tick == 20 {
				end()
			}
		}
	}
}

func init() {
	endsAt20("panic", func() { panic("out of mana") })
	endsAt20("exit-0", func() { os.Exit(0) })
	endsAt20("exit-7", func() { os.Exit(7) })
	endsAt20("wait", func() {
		fmt.Println("waiting")
		time.Sleep(time.Hour)
	})
}
