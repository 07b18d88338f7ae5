package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/wire"
)

// assetSize is the size from which a committed file is referred to, not stored.
const assetSize = 64 << 10

// fileStore keeps each content of a file once.
type fileStore struct {
	writer *tape.Writer
	repo   *repository
	began  time.Time
	known  map[[sha256.Size]byte]wire.ContentID
}

func newFileStore(writer *tape.Writer, repo *repository) *fileStore {
	return &fileStore{writer: writer, repo: repo, began: time.Now(), known: map[[sha256.Size]byte]wire.ContentID{}}
}

func (s *fileStore) store(payload []byte) error {
	c, err := wire.Unmarshal[wire.Content](payload)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(c.Data)
	same, isKnown := s.known[sum]
	if !isKnown {
		s.known[sum] = c.ID
		if rel, ok := s.asset(c); ok {
			err = s.writer.Write(wire.Record{Kind: wire.KindAsset, Payload: wire.Marshal(wire.Asset{ID: c.ID, Size: int64(len(c.Data)), Path: rel, SHA256: sum})})
		} else {
			err = s.writer.WriteContent(c.ID, c.Data)
		}
	}
	if err != nil {
		return err
	}
	return s.writer.Write(wire.Record{Kind: wire.KindContent, Payload: wire.Marshal(wire.Content{ID: c.ID, Same: same})})
}

// asset leaves out a committed file that the game itself has written since it
// began, such as a save.
func (s *fileStore) asset(c wire.Content) (rel string, ok bool) {
	if len(c.Data) < assetSize {
		return "", false
	}
	if info, err := os.Stat(c.Path); err != nil || info.ModTime().After(s.began) {
		return "", false
	}
	return s.repo.holds(c.Path)
}

// fileSource gives a replay the contents that its tape names.
type fileSource struct {
	tape      *tape.Tape
	moduleDir string
	assets    map[wire.ContentID]wire.Asset
}

// newFileSource fails at once if an asset is not as it was.
func newFileSource(t *tape.Tape, moduleDir string) (*fileSource, error) {
	s := &fileSource{tape: t, moduleDir: moduleDir, assets: map[wire.ContentID]wire.Asset{}}
	for _, a := range t.Assets {
		s.assets[a.ID] = a
		if _, err := s.readAsset(a); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// readAsset may leave the module, for a folder of data beside it. A tape gains
// nothing by naming another file, since it must already know its hash.
func (s *fileSource) readAsset(a wire.Asset) ([]byte, error) {
	path, how := filepath.Join(s.moduleDir, a.Path), "has changed"
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		how = "is gone"
	case err != nil:
		return nil, err
	case info.Mode().IsRegular() && info.Size() == a.Size:
		if data, err := os.ReadFile(path); err != nil || sha256.Sum256(data) == a.SHA256 {
			return data, err
		}
	}
	return nil, fmt.Errorf("the asset %s %s since %s was recorded; put it back with: git checkout %.12[4]s -- %[1]s", a.Path, how, s.tape.Name, s.tape.Header.Revision)
}

// fill returns the payload of a wire.Content with its data put back.
func (s *fileSource) fill(payload []byte) ([]byte, error) {
	c, err := wire.Unmarshal[wire.Content](payload)
	if err != nil || c.Same != 0 {
		return payload, err
	}
	if a, ok := s.assets[c.ID]; ok {
		c.Data, err = s.readAsset(a)
	} else {
		c.Data, _, err = s.tape.Content(c.ID)
	}
	return wire.Marshal(c), err
}
