package ingame

import (
	"encoding/binary"
	"reflect"
	"strings"
	"time"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// What a recording spends on hashes.
const (
	// windowBudget and headlessBudget are the mean cost of a tick. Costs are
	// estimates for warm caches; after a wait for the next frame they triple.
	windowBudget   = 16 * time.Microsecond
	headlessBudget = 400 * time.Microsecond
	// A hash that takes longer than noticeable is taken in under 1% of frames.
	noticeable    = 400 * time.Microsecond
	noticeableGap = 150
	// One that would make a frame late is not taken in a window, but at the end.
	tooSlow = 8 * time.Millisecond
	// The least gaps between whole hashes, and between hashes of each field.
	hashGap   = 256
	fieldsGap = 1024
)

var checker stateChecker

// stateChecker puts hashes of the state on the tape, or compares them.
type stateChecker struct {
	walker   *walk.Walker
	excluded []reflect.Type

	// The ticks at which a recording next takes each kind of hash.
	nextCheck, nextHash, nextFields wire.Tick
	skipsBulk                       bool
	// Which hashes have turned out too slow.
	fullTooSlow, quickTooSlow bool

	agreed   wire.Tick
	diverged *wire.Mismatch
}

func (c *stateChecker) start(game any) {
	roots := []walk.Root{{Pointer: game}}
	for _, v := range hook.Variables {
		roots = append(roots, walk.Root{Name: v.Name, Pointer: v.Pointer})
	}
	options := walk.Options{Serial: serialOf, Local: config.Local}
	if Replaying() && !rehashing() {
		options.Schema = config.Replay.Schema
	} else {
		options.Describe = func(s wire.Struct) { emit(wire.KindStruct, wire.Marshal(s)) }
	}
	c.walker, c.agreed = walk.New(withoutLocalVariables(roots), options), -1
	for _, t := range c.excluded {
		c.walker.Exclude(t)
	}
}

func (c *stateChecker) exclude(t reflect.Type) {
	if c.walker == nil {
		c.excluded = append(c.excluded, t)
	} else {
		c.walker.Exclude(t)
	}
}

// standsStill reports whether nothing else can be writing the state.
func standsStill() bool {
	sched.Lock()
	defer sched.Unlock()
	return !config.Parallel && sched.looseTasks == 0
}

func rehashing() bool { return Replaying() && config.Replay.Rehash }

func (c *stateChecker) afterUpdate() {
	switch {
	case inTrial():
	case Replaying() && !rehashing():
		c.compare()
	case loop.tick >= c.nextCheck && standsStill():
		c.record()
	}
}

func (c *stateChecker) atEnd() {
	c.nextCheck, c.nextHash, c.nextFields = 0, 0, 0
	c.fullTooSlow, c.quickTooSlow = false, false
	c.afterUpdate()
}

func (c *stateChecker) record() {
	var buf [8]byte
	var sum walk.Sum
	whole := loop.tick >= c.nextHash && !c.fullTooSlow
	switch {
	case c.quickTooSlow:
		emit(wire.KindNearCheck, binary.LittleEndian.AppendUint16(buf[:0], uint16(c.walker.NearHash())))
		c.nextCheck = loop.tick + gapFor(walk.NearCost)
		return
	case whole:
		sum = c.walker.Hash()
		emit(wire.KindHash, binary.LittleEndian.AppendUint64(buf[:0], sum.Full))
	case c.skipsBulk:
		sum = c.walker.QuickHash()
		emit(wire.KindQuickCheck, binary.LittleEndian.AppendUint16(buf[:0], uint16(sum.Quick)))
	default:
		sum = c.walker.Hash()
		emit(wire.KindCheck, binary.LittleEndian.AppendUint16(buf[:0], uint16(sum.Full)))
	}
	gap, fullGap := gapFor(sum.QuickCost), gapFor(sum.FullCost)
	c.nextCheck, c.skipsBulk = loop.tick+gap, fullGap > gap
	if whole {
		c.nextHash = loop.tick + max(hashGap, 4*fullGap)
	}
	if loop.tick >= c.nextFields && !c.fullTooSlow {
		for _, why := range c.walker.Misspelt() {
			caveat("reprise.toml marks as local what the state does not have: "+why, place{})
		}
		hashes := c.walker.FieldHashes()
		emit(wire.KindFieldHashes, hashes)
		if field := c.walker.Untyped(); field != "" {
			caveat(field+" holds an unsafe.Pointer, and what only that leads to is neither hashed nor compared", place{})
		}
		c.nextFields = loop.tick + max(fieldsGap, 2*wire.Tick(len(hashes)), 20*fullGap)
	}
	if config.Window {
		c.fullTooSlow, c.quickTooSlow = sum.FullCost > tooSlow, sum.QuickCost > tooSlow
	}
	if c.quickTooSlow {
		c.nextCheck = loop.tick + 1
		caveat("the state is too large to hash within a frame, so a replay checks only a part of it until the end; mark what is no part of the simulation as local in reprise.toml", place{})
	}
}

// gapFor returns the number of ticks over which to spread the cost of a hash.
func gapFor(cost time.Duration) wire.Tick {
	if Headless() {
		return wire.Tick(cost/headlessBudget) + 1
	}
	gap := wire.Tick(cost/windowBudget) + 1
	if cost > noticeable {
		gap = max(gap, noticeableGap)
	}
	return gap
}

// compare checks the hashes of the running segment. After a mismatch the replay
// goes on to the next hashes of fields, which can tell what differs.
func (c *stateChecker) compare() {
	if len(tape.checks) == 0 || config.Replay.NoVerify || !standsStill() {
		return
	}
	for _, r := range tape.checks {
		if r.Kind == wire.KindFieldHashes {
			c.compareFields(r.Payload)
		} else if c.diverged == nil {
			c.compareSum(r)
		}
	}
}

func (c *stateChecker) compareSum(r wire.Record) {
	var sum uint64
	switch r.Kind {
	case wire.KindNearCheck:
		sum = c.walker.NearHash()
	case wire.KindQuickCheck:
		sum = c.walker.QuickHash().Quick
	default:
		sum = c.walker.Hash().Full
	}
	if lost := c.walker.Lost(); len(lost) > 0 {
		caveat("fields that the tape knows are gone or of another type ("+strings.Join(lost, ", ")+"), so the others were compared only now and then", place{})
		return
	}
	var now [8]byte
	binary.LittleEndian.PutUint64(now[:], sum)
	switch {
	case string(now[:min(len(r.Payload), len(now))]) != string(r.Payload):
		c.report(wire.Mismatch{})
	case r.Kind == wire.KindNearCheck: // which says nothing of the rest
		link.Progress.Checked.Add(1)
	default:
		c.agree()
	}
}

func (c *stateChecker) compareFields(recorded []byte) {
	if c.diverged == nil && c.agreed == loop.tick {
		return
	}
	changed := c.walker.ChangedFields(recorded)
	if c.diverged == nil && len(changed) == 0 {
		c.agree()
		return
	}
	if c.report(wire.Mismatch{Fields: changed}); inspector.Inspection == nil {
		stop(wire.StopDiverged)
	}
	config.Replay.NoVerify = true // a question about edited code goes on
}

func (c *stateChecker) agree() {
	c.agreed = loop.tick
	link.Progress.Checked.Add(1)
}

func (c *stateChecker) report(m wire.Mismatch) {
	m.Tick, m.Agreed, c.diverged = loop.tick, c.agreed, &m
	emit(wire.KindMismatch, wire.Marshal(m))
}
