package runner

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/reprise/reprise/internal/wire"
)

// redactor returns what takes out of a text the folders that the game was built
// in, and the home folder of whoever ran it.
func redactor(roots wire.Roots) func(string) string {
	var pairs []string
	for _, r := range roots {
		if r.Dir != "/" {
			pairs = append(pairs, r.Dir, r.Name)
		}
	}
	if home := homeFolder(); home != "" {
		pairs = append(pairs, home, "~")
	}
	return strings.NewReplacer(pairs...).Replace
}

// homeFolder returns "" for a home that names nobody.
func homeFolder() string {
	home, err := os.UserHomeDir()
	if home = filepath.Clean(home); err != nil || home == filepath.Dir(home) {
		return ""
	}
	return home
}

// programName returns the game's os.Args[0], which is on the tape: a path that
// leads to the binary if there is one without the name of a home folder in it.
func programName(binary string) string {
	home := homeFolder()
	if home == "" || !strings.Contains(binary, home) {
		return binary
	}
	if here, err := os.Getwd(); err == nil && strings.HasPrefix(here+string(filepath.Separator), home+string(filepath.Separator)) {
		if rel, err := filepath.Rel(here, binary); err == nil {
			return "." + string(filepath.Separator) + rel
		}
	}
	return filepath.Base(binary)
}
