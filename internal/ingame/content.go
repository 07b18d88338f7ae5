package ingame

import (
	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/wire"
)

// contents are the files that are on the tape whole.
var contents struct {
	stored map[hook.FileVersion]wire.ContentID
	loaded map[wire.ContentID][]byte
}

func startContents() {
	contents.stored, contents.loaded = map[hook.FileVersion]wire.ContentID{}, map[wire.ContentID][]byte{}
	hook.StoreContent = storeContent
	hook.Content = func(id uint32) []byte { return contents.loaded[wire.ContentID(id)] }
}

func storeContent(version hook.FileVersion, path string, read func() []byte) uint32 {
	id, ok := contents.stored[version]
	if !ok {
		if data := read(); data != nil {
			id = wire.ContentID(len(contents.stored) + 1)
			contents.stored[version] = id
			emit(wire.KindContent, wire.Marshal(wire.Content{ID: id, Path: path, Data: data}))
		}
	}
	return uint32(id)
}

func loadContent(c wire.Content) {
	if c.Same != 0 {
		c.Data = contents.loaded[c.Same]
	}
	contents.loaded[c.ID] = c.Data
}
