package ingame

import (
	"bytes"
	"reflect"
	goruntime "runtime"
	"strconv"
	"unsafe"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/ingame/patch/runtime"
	"github.com/reprise/reprise/internal/wire"
)

// An answer is found again by its question, its handle and how often those were
// asked before in the segment. So code that asks something new, or no longer
// asks, leaves all other answers where they were.
var answers answerBook

type answerBook struct {
	byName map[questionName]*question
	byID   map[wire.QuestionID]*question
	// anySite has the latest Sticky answer to a question, whoever asked it.
	anySite  map[questionName]*question
	askings  map[subject]*asking // in this segment
	lastID   wire.QuestionID
	handles  uint32
	encoding wire.Encoder
}

type questionName struct {
	op, key string
	site    *site
}

type question struct {
	questionName
	id       wire.QuestionID // 0 until it is on the tape
	standing []byte          // the Sticky answer that holds now
}

type subject struct {
	*question
	handle wire.Handle
}

type asking struct {
	count uint32
	taped []tapedAnswer // ascending
}

type tapedAnswer struct {
	nth     uint32
	pending bool
	values  []byte
}

func startAnswers() {
	answers = answerBook{
		byName: map[questionName]*question{}, byID: map[wire.QuestionID]*question{}, anySite: map[questionName]*question{},
		askings: map[subject]*asking{}, handles: 1, // 1 is standard input
		encoding: wire.Encoder{Interfaces: errorCodec{}},
	}
	if Replaying() {
		for _, taped := range config.Replay.Questions {
			name := questionName{op: taped.Op, key: portableKey(taped.Key)}
			if taped.Site != 0 {
				name.site = sites.byID[taped.Site]
			}
			answers.byID[taped.ID] = answers.question(name)
		}
	}
	hook.Answer = answer
	hook.NewHandleID = func() uint32 {
		answers.handles++
		return answers.handles
	}
	startContents()
	runtime.RepriseHooks.Count = func(name string, live int) int {
		hook.Ask(hook.Question{Op: "machine", Key: name, Policy: hook.Sticky, Direct: true}, func() {}, &live)
		return live
	}
	runtime.RepriseHooks.MemStats = func(stats unsafe.Pointer) {
		taped := *(*goruntime.MemStats)(stats)
		hook.Ask(hook.Question{Op: "machine", Key: "memory", Policy: hook.Sticky, Direct: true}, func() {}, &taped)
		*(*goruntime.MemStats)(stats) = taped
	}
}

func (b *answerBook) question(name questionName) *question {
	q := b.byName[name]
	if q == nil {
		q = &question{questionName: name}
		b.byName[name] = q
	}
	return q
}

func (b *answerBook) asking(s subject) *asking {
	a := b.askings[s]
	if a == nil {
		a = new(asking)
		b.askings[s] = a
	}
	return a
}

func (b *answerBook) beginSegment() {
	if len(b.askings) == 0 {
		return
	}
	for s, a := range b.askings {
		if n := len(a.taped); n > 0 && s.site != nil && !a.taped[n-1].pending {
			b.stand(s.question, a.taped[n-1].values) // it changed, though nobody asked this time
		}
	}
	if clear(b.askings); len(b.byName) > 1<<16 && !Replaying() {
		clear(b.byName) // a game that makes up file names must not fill the memory
	}
}

func (b *answerBook) stand(q *question, values []byte) {
	q.standing = append(q.standing[:0], values...)
	b.anySite[questionName{op: q.op, key: q.key}] = q
}

func (b *answerBook) load(kind wire.Kind, payload []byte) {
	var which wire.Answer
	d := wire.Decoder{Rest: payload}
	d.Get(&which)
	mustDecode(d.Err)
	if q := b.byID[which.Question]; q != nil {
		a := b.asking(subject{q, which.Handle})
		a.taped = append(a.taped, tapedAnswer{which.Nth, kind == wire.KindPending, d.Rest})
	}
}

func answer(q hook.Question, live func(), results []any) hook.Outcome {
	t := enter()
	defer t.leave()
	within := throughStd
	switch {
	case q.Direct:
		within = directly
	case q.OfEngine:
		within = beneathEngine
	}
	var s subject
	name := questionName{op: q.Op, key: portableKey(q.Key)}
	if q.Of != nil {
		s.handle = wire.Handle(q.Of.ID)
	} else if name.site = t.caller(within); name.site == nil || name.site == mainSite && q.Private {
		unseen(live)
		return hook.Untaped
	}
	if q.Policy != hook.Sticky && !q.OfEngine || name.site == mainSite {
		name.site = nil
	}
	if s.question = answers.question(name); Replaying() {
		defer varyAnswer(t, q, within, results)
		defer localiseFolder(q, results)
		return answers.replay(t, s, q.Policy, live, results)
	}
	answers.record(t, s, q, live, results)
	return hook.Taped
}

// unseen makes a real call, in which the game's own loops may run, as a replay
// will not.
func unseen(live func()) {
	defer runtime.RepriseSetFuel(runtime.RepriseFuel())
	live()
}

func (b *answerBook) record(t *task, s subject, q hook.Question, live func(), results []any) {
	if q.Blocks != nil && !sched.isAlone() && q.Blocks() && (q.OfEngine || !gameCalledEngine()) {
		b.emit(wire.KindPending, s, b.count(s), nil)
		sched.blockingCall(t, live)
	} else {
		unseen(live)
	}
	if q.Keep != nil {
		q.Keep()
	}
	nth := b.count(s)
	if q.Policy == hook.Quiet && allZero(results) {
		return
	}
	b.encoding.Bytes = b.encoding.Bytes[:0]
	for _, result := range results {
		b.encoding.Put(result)
	}
	values := b.encoding.Bytes
	if q.Policy == hook.Sticky {
		if s.standing != nil && bytes.Equal(s.standing, values) {
			return
		}
		s.standing = append(s.standing[:0], values...)
	}
	b.emit(wire.KindAnswer, s, nth, values)
}

func (b *answerBook) count(s subject) uint32 {
	a := b.asking(s)
	a.count++
	return a.count - 1
}

func allZero(results []any) bool {
	for _, result := range results {
		if !reflect.ValueOf(result).Elem().IsZero() {
			return false
		}
	}
	return true
}

func (b *answerBook) emit(kind wire.Kind, s subject, nth uint32, values []byte) {
	if s.id == 0 {
		b.lastID++
		defined := wire.Question{ID: b.lastID, Op: s.op, Key: s.key}
		if s.id = b.lastID; s.site != nil {
			defined.Site = s.site.id
		}
		emit(wire.KindQuestion, wire.Marshal(defined))
	}
	emit(kind, append(wire.Marshal(wire.Answer{Question: s.id, Handle: s.handle, Nth: nth}), values...))
}

// take returns what the tape has for the next asking of s.
func (b *answerBook) take(s subject) (taped tapedAnswer, ok bool) {
	nth, a := b.count(s), b.asking(s)
	for len(a.taped) > 0 && a.taped[0].nth <= nth {
		taped, a.taped = a.taped[0], a.taped[1:]
		ok = taped.nth == nth
	}
	return taped, ok
}

func (b *answerBook) replay(t *task, s subject, policy hook.Policy, live func(), results []any) hook.Outcome {
	taped, ok := b.take(s)
	if ok && taped.pending {
		sched.Lock()
		sched.giveWay(t, forCall)
		taped, ok = b.take(s)
	}
	if policy == hook.Sticky {
		if ok {
			b.stand(s.question, taped.values)
		} else if s.standing != nil {
			taped.values, ok = s.standing, true
		} else if other := b.anySite[questionName{op: s.op, key: s.key}]; other != nil {
			taped.values, ok = other.standing, true
		}
	}
	switch {
	case ok:
		d := wire.Decoder{Rest: taped.values, Interfaces: errorCodec{}}
		for _, result := range results {
			d.Get(result)
		}
		mustDecode(d.Err)
	case policy == hook.Needed:
		leaveTape(s.describe(), t.caller(beneathEngine).placeOrNone())
	case policy != hook.Quiet:
		link.Progress.Invented.Add(1)
		unseen(live)
		return hook.Untaped
	}
	return hook.Replayed
}

func (n questionName) describe() string {
	if n.key == "" {
		return n.op
	}
	return n.op + " " + strconv.Quote(n.key)
}
