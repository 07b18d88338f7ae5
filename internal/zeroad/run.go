package zeroad

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/zeroad/dump"
)

const noTurn timeline.Tick = -1

// snapshot is the state of one turn, in one form or in both.
type snapshot struct {
	binary, text *source.Source
	turn         timeline.Tick
}

func newSnapshot(file *source.Source, kind Kind, turn timeline.Tick) *snapshot {
	if kind == BinaryDump {
		return &snapshot{binary: file, turn: turn}
	}
	return &snapshot{text: file, turn: turn}
}

// file returns the better form.
func (s *snapshot) file() *source.Source { return cmp.Or(s.binary, s.text) }

// absorb takes over the files of other, if s lacks their forms.
func (s *snapshot) absorb(other *snapshot) bool {
	if s.binary != nil && other.binary != nil || s.text != nil && other.text != nil {
		return false
	}
	s.binary, s.text = cmp.Or(s.binary, other.binary), cmp.Or(s.text, other.text)
	return true
}

func (s *snapshot) header() dump.Header {
	if s.text == nil {
		return dump.Header{}
	}
	return dump.ReadHeader(withNewlines(source.Text(s.text.Head())))
}

// findTurn asks the content for the turn of a dump whose name does not tell.
func (s *snapshot) findTurn() error {
	state, err := s.clock()
	if err != nil {
		return err
	}
	if turn, ok := state.Turn(); ok {
		s.turn = turn
	} else {
		s.turn = s.header().NetworkTurn - 1
	}
	return nil
}

// state decodes the better form.
func (s *snapshot) state() (*dump.State, error) {
	if s.binary != nil {
		return readBinaryDump(s.binary)
	}
	text, err := readTextDump(s.text)
	if err != nil {
		return nil, err
	}
	state, err := text.Parse()
	return state, inFile(s.text, err)
}

func readBinaryDump(src *source.Source) (*dump.State, error) {
	data, err := src.ReadString()
	if err != nil {
		return nil, err
	}
	state, err := dump.ParseBinary(data)
	return state, inFile(src, err)
}

func skimBinaryDump(src *source.Source) (*dump.Outline, error) {
	data, err := src.ReadString()
	if err != nil {
		return nil, err
	}
	outline, err := dump.Skim(data)
	return outline, inFile(src, err)
}

// clock returns a state that holds the game's clock, and maybe little else.
func (s *snapshot) clock() (*dump.State, error) {
	if s.binary == nil {
		return s.state()
	}
	outline, err := skimBinaryDump(s.binary)
	if err != nil {
		return nil, err
	}
	return outline.Of(nil)
}

func readTextDump(src *source.Source) (*dump.Text, error) {
	data, err := src.ReadText()
	if err != nil {
		return nil, err
	}
	text, err := dump.SplitText(data)
	return text, inFile(src, err)
}

func inFile(src *source.Source, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", src.Name, err)
}

// Run is the dumps of one run of the game. It is a timeline.Timeline.
type Run struct {
	dir     string
	dumps   map[timeline.Tick]*snapshot
	caveats []string
}

func (r *Run) kind() Kind {
	switch s := r.single(); {
	case s == nil:
		return DumpFolder
	case s.binary != nil:
		return BinaryDump
	}
	return TextDump
}

// Unit is the game's word for a tick.
func (r *Run) Unit() string { return "turn" }

// Caveats says what the states given so far lack.
func (r *Run) Caveats() []string { return r.caveats }

func (r *Run) doubt(caveat string) {
	const mostCaveats = 5
	if len(r.caveats) < mostCaveats && !slices.Contains(r.caveats, caveat) {
		r.caveats = append(r.caveats, caveat)
	}
}

func (r *Run) name() string {
	if s := r.single(); s != nil {
		return s.file().Name
	}
	return r.dir
}

// single returns the only dump, or nil if there are more.
func (r *Run) single() *snapshot {
	if len(r.dumps) > 1 {
		return nil
	}
	return r.dumps[r.Ticks()[0]]
}

func (r *Run) add(s *snapshot) bool {
	if twin := r.dumps[s.turn]; twin != nil {
		return twin.absorb(s)
	}
	r.dumps[s.turn] = s
	return true
}

// shifted returns the run with its turns counted from elsewhere.
func (r *Run) shifted(by timeline.Tick) *Run {
	out := &Run{dir: r.dir, dumps: map[timeline.Tick]*snapshot{}}
	for turn, s := range r.dumps {
		out.dumps[turn+by] = &snapshot{s.binary, s.text, turn + by}
	}
	return out
}

// Ticks lists the turns that were dumped.
func (r *Run) Ticks() []timeline.Tick { return slices.Sorted(maps.Keys(r.dumps)) }

// Hash returns the game's own hash of a turn, where a text dump states it.
func (r *Run) Hash(t timeline.Tick) (timeline.Hash, error) {
	if s := r.dumps[t]; s != nil {
		return timeline.Hash(s.header().Hash), nil
	}
	return "", nil
}

// State returns the tree of a turn.
func (r *Run) State(t timeline.Tick) (*timeline.Node, error) {
	s := r.dumps[t]
	if s == nil {
		return nil, nil
	}
	return r.tree(s, s.state)
}

// tree takes a dump that is cut short for an error, or what it lacks would pass
// for something that the game removed.
func (r *Run) tree(s *snapshot, decode func() (*dump.State, error)) (*timeline.Node, error) {
	state, err := decode()
	if err != nil {
		return nil, err
	}
	if gap, cut := state.Cut(); cut {
		return nil, cutError(s.file(), gap)
	}
	if s.binary == nil {
		r.doubt("a state was read from text, which hides " + textHides)
	}
	for _, gap := range state.Gaps {
		r.doubt(gapNote(s.file().Name, gap).Message)
	}
	return state.Root, nil
}

func cutError(src *source.Source, gap dump.Gap) error {
	return fmt.Errorf("%s is cut short: %s", src.Name, gap)
}
