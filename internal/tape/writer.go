package tape

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/reprise/reprise/internal/wire"
)

// A play chunk is written at the first of these. The first chunks are short, so
// that even a short tape has a part that survives being cut.
const (
	firstChunkTicks = 64
	chunkTicks      = 1024
	chunkBytes      = 4 << 20
	chunkAge        = 10 * time.Second
)

// Writer writes a tape. After an error it writes nothing more, and what it has
// written is a tape that was cut short.
type Writer struct {
	w    io.Writer
	err  error
	size int64

	defined, definedBytes int // in all

	definitions []byte
	play        playChunk // with columns that are not yet packed
	playBytes   int
	playSince   time.Time
	tickLimit   uint64

	codec  wire.EventCodec
	events []wire.Event
}

// NewWriter begins a tape.
func NewWriter(w io.Writer, header Header) (*Writer, error) {
	t := &Writer{w: w, tickLimit: firstChunkTicks, playSince: time.Now()}
	_, t.err = w.Write(binary.LittleEndian.AppendUint16([]byte(magic), Version))
	return t, writeJSON(t, chunkHeader, header)
}

func (t *Writer) write(kind chunkKind, body []byte) error {
	if t.err == nil {
		_, t.err = t.w.Write(appendChunk(nil, kind, body))
		t.size += chunkHeadSize + int64(len(body))
	}
	return t.err
}

// Size returns how many bytes of chunks have been written.
func (t *Writer) Size() int64 { return t.size }

func writeJSON[T Header | End](t *Writer, kind chunkKind, v T) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if kind == chunkHeader && len(text) <= maxUnpackedFrame {
		return t.write(kind, frame(text))
	}
	return t.write(kind, pack(text))
}

// Write adds a record. The data of a wire.Content goes to WriteContent instead.
func (t *Writer) Write(r wire.Record) error {
	if r.Kind.IsDefinition() {
		return t.define(r)
	}
	if t.playBytes >= chunkBytes || r.Kind == wire.KindUpdate && (t.play.Ticks >= t.tickLimit || time.Since(t.playSince) > chunkAge) {
		t.tickLimit = min(2*t.tickLimit, chunkTicks)
		t.flush()
	}
	switch r.Kind {
	case wire.KindUpdate:
		t.events, _ = t.codec.Decode(t.events[:0], r.Payload) // a replay reports what is malformed
		t.play.Ticks++
		t.play.InputEvents += countInput(t.events)
	case wire.KindCheck, wire.KindQuickCheck, wire.KindNearCheck, wire.KindHash:
		t.play.Checks++
	}
	shape, column := &t.play.Columns[columnShape], &t.play.Columns[columnOf(r.Kind)]
	*shape = binary.AppendUvarint(append(*shape, byte(r.Kind)), uint64(len(r.Payload)))
	*column = append(*column, r.Payload...)
	t.playBytes += 2 + len(r.Payload)
	return t.err
}

// define ends the tape before it would hold more than a reader takes.
func (t *Writer) define(r wire.Record) error {
	before := len(t.definitions)
	t.definitions = wire.AppendRecord(t.definitions, r.Kind, r.Payload)
	t.defined, t.definedBytes = t.defined+1, t.definedBytes+len(t.definitions)-before
	if t.defined > maxDefinitions || t.definedBytes > maxDefinedBytes {
		t.definitions = t.definitions[:before]
		t.err = cmp.Or(t.Flush(), errTooManyNames)
	}
	return t.err
}

var errTooManyNames = errors.New("the game has asked for more different files, addresses and the like than a tape can name")

// countInput counts presses, releases and moves, but not what comes with them.
func countInput(events []wire.Event) (n uint64) {
	for _, e := range events {
		switch e.Kind {
		case wire.KeyDown, wire.KeyUp, wire.ButtonDown, wire.ButtonUp, wire.CursorMove, wire.Wheel, wire.TouchMove, wire.TouchEnd, wire.PadValue:
			n++
		}
	}
	return n
}

// flush writes the records that are waiting; t.err says how that went.
func (t *Writer) flush() {
	if len(t.definitions) > 0 {
		_ = t.write(chunkDefinitions, pack(t.definitions))
		t.definitions = t.definitions[:0]
	}
	if t.playBytes > 0 {
		packed := t.play
		t.play, t.playBytes = playChunk{}, 0
		for i, column := range packed.Columns {
			t.play.Columns[i], packed.Columns[i] = column[:0], pack(column)
		}
		_ = t.write(chunkPlay, wire.Marshal(packed))
	}
	t.playSince = time.Now()
}

// Flush writes all that is waiting, for a tape that will get no End.
func (t *Writer) Flush() error {
	t.flush()
	return t.err
}

// WriteContent stores the bytes of a file, before the record that names them.
func (t *Writer) WriteContent(id wire.ContentID, data []byte) error {
	return t.write(chunkContent, wire.Marshal(namedChunk{ID: id, Size: int64(len(data)), Packed: pack(data)}))
}

// Attach stores something beside the run, such as a part of a crash report.
func (t *Writer) Attach(name string, data []byte) error {
	t.flush()
	return t.write(chunkAttachment, wire.Marshal(namedChunk{Name: name, Size: int64(len(data)), Packed: pack(data)}))
}

// End writes all that is waiting and says how the run ended. Attachments may follow.
func (t *Writer) End(end End) error {
	t.flush()
	return writeJSON(t, chunkEnd, end)
}
