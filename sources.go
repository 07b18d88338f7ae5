// Package reprise exports nothing. It hands the examples to the demo, since only
// a file up here can embed both them and the module that builds them.
package reprise

import (
	"embed"

	"github.com/reprise/reprise/internal/demo"
)

//go:embed go.mod go.sum examples/comets examples/skirmish
var sources embed.FS

func init() { demo.Sources = sources }
