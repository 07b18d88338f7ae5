package widelands

import (
	"bytes"
	"context"
	"io"
	"testing"

	"github.com/reprise/reprise/internal/source"
)

// fuzzReader checks that no input panics, and that none differs from itself.
func fuzzReader(f *testing.F, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		src := source.FromBytes("f", data)
		if !Recognise(src) {
			return
		}
		if info, _, err := Describe(context.Background(), src); err == nil {
			info.WriteText(io.Discard)
		}
		_, _, _ = dump(data, Filter{})
		_, _ = diff(seeds[0], data)
		_, _ = diff(data, seeds[0])
		if c, err := diff(data, data); err == nil && len(c.Findings) > 0 {
			t.Errorf("it differs from itself: %s", c.Findings[0].Message)
		}
	})
}

func FuzzStream(f *testing.F) {
	fuzzReader(f, game(400, 600, nil).bytes(), game(400, 600, fault).bytes(), w(oldMark, 100, 128, 7, 1234, oldMark, 200, 127, 7).bytes())
}

func FuzzExcerpt(f *testing.F) {
	fuzzReader(f, asExcerpt(0, game(300, 600, nil)), asExcerpt(-1, game(400, 600, fault)))
}

func FuzzLog(f *testing.F) {
	fuzzReader(f, asLog(reversedLog, game(500, 500, nil)), asLog(spreadLog, fault[500]), asLog(plainLog, fault[500]))
}

func FuzzReplay(f *testing.F) {
	wrpl := append(w(0x2e21a101, byte(3), uint32(0xf0057763), 1, 2), orders[200]...)
	fuzzReader(f, asReplay("1.3.1", 600, nil, orders), wrpl.bytes(), game(0, 300, nil).bytes())
}

func FuzzEveryByteIsInOneEntry(f *testing.F) {
	f.Add(game(0, 100, nil).bytes(), false, false)
	f.Add(w(oldMark, 100, 128, 7, 1234).bytes(), true, true)
	f.Fuzz(func(t *testing.T, data []byte, old, lost bool) {
		var again []byte
		d := decodeBytes(data, 0, old, lost)
		for e := new(entry); d.next(e); {
			if e.line(); !e.nested {
				again = append(again, e.raw...)
			}
		}
		if !bytes.Equal(again, data) {
			t.Errorf("the entries make up % x", again)
		}
	})
}
