package main

import "time"

// So many keys come and go that the recorder must forget the dead ones, and only those.
func init() {
	games["map-churn"] = func(g *game) {
		type unit struct{ ID int }
		veterans, recruits := map[*unit]bool{}, map[*unit]bool{}
		g.update = func(tick int) {
			clear(recruits)
			for id := range 3000 {
				recruits[&unit{id}] = true
			}
			veterans[&unit{tick}] = true
			for u := range veterans {
				g.note(u.ID)
			}
			time.Sleep(time.Millisecond)
		}
	}
}
