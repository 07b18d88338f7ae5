package instrument

import "github.com/reprise/reprise/internal/outline"

// Index returns a new index of the game's own source, which is not safe for
// concurrent use.
func (g *Game) Index() *outline.Index { return outline.NewIndex(g.Sources) }
