package wire

import "strings"

// Site is a line of source that uses something nondeterministic.
type Site struct {
	ID SiteID
	// Key seeds all that is drawn here. It stays as recorded when edits move
	// the line.
	Key  uint64
	File string // see Root
	Line int
}

// Outline is the fingerprint of a top-level declaration that holds a Site, by
// which the site's line is found again after the source has been edited.
type Outline struct {
	Name  string // with its folder and receiver
	File  string
	Line  int
	Lines []byte // two bytes of hash for each line
}

// Owner says whose code a file is.
type Owner uint8

// The owners of code.
const (
	// OwnerGame is the game and the libraries that it uses.
	OwnerGame Owner = iota
	// OwnerStd is code that acts for its caller: the standard library, and
	// the engine's file and decoding helpers.
	OwnerStd
	// OwnerEngine is the engine and its drivers, which are never recorded.
	OwnerEngine
)

// Root gives the files under one folder names that are the same on every
// machine: the game's own are relative to its module, others begin with their
// module's path.
type Root struct {
	Dir   string // with slashes, ending in one
	Name  string // replaces Dir
	Owner Owner
}

// Roots is a list in which no Root comes before one that it contains.
type Roots []Root

// Resolve returns the portable name and the owner of a file that the compiler
// knew by path.
func (roots Roots) Resolve(path string) (string, Owner) {
	for _, r := range roots {
		if rest, ok := strings.CutPrefix(path, r.Dir); ok {
			return r.Name + rest, r.Owner
		}
	}
	if !strings.Contains(path, "/") { // wrappers that the compiler or cgo generated
		return path, OwnerStd
	}
	return path, OwnerGame
}
