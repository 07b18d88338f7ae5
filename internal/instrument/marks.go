package instrument

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
)

// CallsSync reports, without building, whether the target can be found and may call mark.Sync.
func CallsSync(ctx context.Context, target Target) bool {
	b := &build{Target: target}
	if b.load(ctx) != nil {
		return false
	}
	for _, p := range b.packages.all {
		if !slices.Contains(p.Imports, markPath) {
			continue
		}
		for _, name := range p.files() {
			if src, err := os.ReadFile(filepath.Join(p.Dir, name)); err == nil && bytes.Contains(src, []byte("Sync(")) {
				return true
			}
		}
	}
	return false
}
