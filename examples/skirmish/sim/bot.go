package sim

// thinkEvery is the number of frames between a bot's commands.
const thinkEvery = 90

// Bot returns the commands of a computer player: it falls back to regroup when
// it is outnumbered, and otherwise makes for the hill.
func Bot(w *World, side Side) []Command {
	if w.Frame%thinkEvery != 0 {
		return nil
	}
	if w.army(side)+3 < w.Count(1-side, Hill, 2*HillRadius) {
		return []Command{{side, camp(side).step(Hill, 40*Pixel)}}
	}
	return []Command{{side, Hill}}
}
