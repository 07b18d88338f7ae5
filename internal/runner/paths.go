package runner

import (
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/wire"
)

// WirePaths returns paths in the form that a game takes.
func WirePaths(paths []statepath.Path) []wire.Path {
	var all []wire.Path
	for _, path := range paths {
		steps := wire.Path{}
		for _, step := range path {
			switch step.Kind {
			case statepath.Field:
				steps = append(steps, step.Name)
			case statepath.Key:
				steps = append(steps, "["+step.Name+"]")
			default:
				steps = append(steps, wire.Wildcard)
			}
		}
		all = append(all, steps)
	}
	return all
}
