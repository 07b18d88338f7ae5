package embed

import "github.com/reprise/reprise/internal/ingame/patch/runtime"

func (f *openFile) Read(b []byte) (int, error) {
	runtime.RepriseSpend(16)
	return f.unpatchedRead(b)
}
