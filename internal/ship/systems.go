package ship

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reprise/reprise/internal/crash/screen"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/system"
)

// CheckSystem refuses a system for which there is no binary for testers.
func CheckSystem(goos string) error {
	if goos == "darwin" {
		return errors.New("there is no binary for testers on macOS, where what is added to a program breaks its signature; use reprise record there, or set GOOS to linux, windows or js")
	}
	return nil
}

// OutputFor returns where a game goes, given the value of -o.
func OutputFor(game *instrument.Game, given string) string {
	name := screen.GameName(game.Package)
	switch {
	case game.System() == system.Browser && given != "":
		return given
	case game.System() == system.Browser:
		name += "-web"
	case game.GOOS == "windows":
		name += ".exe"
	}
	if info, err := os.Stat(given); given == "" || err == nil && info.IsDir() || os.IsPathSeparator(given[len(given)-1]) {
		return filepath.Join(given, name)
	}
	return given
}

// SizeOf returns the bytes of what Write has written, which may be a folder.
func SizeOf(output string) (size int64, err error) {
	err = filepath.Walk(output, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	})
	return size, err
}

// strip returns the program without its symbols. Only an ELF file can be cut down as it
// is; any other is linked again, which moves no function.
func strip(game *instrument.Game, program []byte, relink func() (*instrument.Game, error)) ([]byte, error) {
	if game.GOOS == "linux" {
		return stripELF(program)
	}
	bare, err := relink()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(bare.Binary)
}
