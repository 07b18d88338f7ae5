package zeroad

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/zeroad/dump"
)

// hashPath is the Path of a finding that knows only of differing hashes.
const hashPath = "hash"

// diffReplays finds the first differing command and hash, and any mismatch in
// what the two games started from.
func (v *Verdict) diffReplays(ctx context.Context, a, b *Replay) error {
	for _, caveat := range slices.Concat(a.caveats, b.caveats) {
		v.notef("%s", caveat)
	}
	if a.finalHash != "" && b.finalHash != "" && a.last() == b.last() {
		a, b = a.withFinalHash(), b.withFinalHash()
	}
	mismatches := v.diffStarts(a, b)
	common := timeline.CommonTicks(inputLine{a}, inputLine{b})
	if len(common) == 0 && len(mismatches) == 0 {
		return fmt.Errorf("the replays have no turn in common: %s has %s, and %s has %s",
			a.name, cmp.Or(listTurns(a.numbers()), "none"), b.name, cmp.Or(listTurns(b.numbers()), "none"))
	}
	var commands timeline.Comparison
	hashes, err := timeline.FirstDifference(ctx, hashLine{a, b}, hashLine{b, a})
	if err == nil && a.hasCommands && b.hasCommands {
		commands, err = timeline.FirstDifference(ctx, inputLine{a}, inputLine{b})
	}
	if err != nil {
		return err
	}
	if !hashes.Diverged && hashes.Agreed == 0 && (!a.hasCommands || !b.hasCommands) {
		return fmt.Errorf("%s and %s have no hash of the same turn and kind, and replay output has no commands", a.name, b.name)
	}
	commandFirst := commands.Diverged && (!hashes.Diverged || commands.Tick <= hashes.Tick)
	if commandFirst {
		v.Add(describeCommand(commands, a.turn(commands.Tick), b.turn(commands.Tick)))
		v.sumUp("The commands differ on turn %d, before any hash does: the two games did not get the same input.", commands.Tick)
	}
	if hashes.Diverged {
		v.Add(v.describeHash(a, b, hashes.Tick))
		if commands.Diverged && !commandFirst {
			v.notef("the commands differ too, but only later, on turn %d", commands.Tick)
		}
	}
	v.Add(mismatches...)
	if len(mismatches) > 0 {
		v.sumUp("The two games did not start alike: see the findings of kind %s.", finding.Config)
	}
	if a.first() != b.first() && len(common) > 0 {
		v.notef("a starts at turn %d and b at turn %d, as when a player rejoins; earlier turns were not compared", a.first(), b.first())
	}
	if !commands.Diverged && !hashes.Diverged && len(common) > 0 {
		v.sumUpAgreement(a, b, common, hashes.Agreed)
	}
	if hashes.Diverged {
		v.suggestDumps(a, b, commandFirst || len(mismatches) > 0)
	}
	return nil
}

func (v *Verdict) sumUpAgreement(a, b *Replay, common []timeline.Tick, hashes int) {
	last := common[len(common)-1]
	what := term.Count(hashes, "hash")
	if a.hasCommands && b.hasCommands {
		what = "the commands and " + what
	}
	v.sumUp("No difference in %s of %s.", what, Turns{common[0], last})
	if a.last() != b.last() {
		v.notef("a ends with turn %d and b with turn %d; a replay that only ends early is no desync", a.last(), b.last())
	}
	switch full := lastEqualFullHash(a, b, last+1); {
	case hashes == 0:
		v.notef("there were no hashes to compare, so nothing is known of the states; only a network game records hashes")
	case full < last:
		v.notef("no full hash covers %s; a quick hash covers only the generator, the next entity id and the positions", Turns{full + 1, last})
	}
}

func describeCommand(c timeline.Comparison, a, b turn) finding.Finding {
	f := finding.Finding{Kind: finding.Divergence, Tick: &c.Tick, Message: onTurn(c.Tick) + "the commands differ"}
	d := c.Differences[0]
	f.Path, f.A, f.B = d.Path, valueJSON(d.A), valueJSON(d.B)
	if len(d.Steps) == 1 {
		f.Message = onTurn(c.Tick) + "the length of the turn differs"
		return f
	}
	if explanation := d.Explain(); explanation != "" && d.Change != timeline.Changed {
		f.Details = append(f.Details, explanation)
	}
	at, whole := d.Steps[1], len(d.Steps) == 2
	if !whole || d.A != nil {
		f.Details = append(f.Details, fmt.Sprintf("a: cmd %d %.300s", a.commands[at.Index].player, a.commands[at.Index].json))
	}
	if !whole || d.B != nil {
		f.Details = append(f.Details, fmt.Sprintf("b: cmd %d %.300s", b.commands[at.IndexB].player, b.commands[at.IndexB].json))
	}
	return f
}

// describeHash reports the first differing hash, and sets Parted.
func (v *Verdict) describeHash(a, b *Replay, at timeline.Tick) finding.Finding {
	x, y := a.turn(at), b.turn(at)
	v.Parted = &Turns{lastEqualFullHash(a, b, at) + 1, at}
	f := finding.Finding{
		Kind: finding.Divergence, Tick: &at, Path: hashPath, A: jsonString(x.hash), B: jsonString(y.hash),
		Message: fmt.Sprintf("turn %d: the full hash differs; the states parted in %s", at, v.Parted),
	}
	if x.quick {
		f.Message = strings.Replace(f.Message, "full", "quick", 1)
		f.Details = []string{"the generator, the next entity id or a position differs; the rest of the state is in full hashes only, so it may have parted earlier"}
	} else if before := a.turn(at - 1); before.quick && before.hash == b.turn(at-1).hash {
		f.Details = []string{"the quick hashes before it agree, but they cover only the generator, the next entity id and the positions"}
	}
	v.sumUp("The states parted in %s.", v.Parted)
	return f
}

// lastEqualFullHash returns the last turn before end whose whole state is known
// to be equal, or noTurn.
func lastEqualFullHash(a, b *Replay, end timeline.Tick) timeline.Tick {
	for _, t := range slices.Backward(a.turns) {
		if t.number < end && t.hash != "" && !t.quick && t.hash == b.turn(t.number).hash {
			return t.number
		}
	}
	return noTurn
}

// diffStarts returns the mismatches of version, mods and settings that can
// change the simulation, and notes the rest.
func (v *Verdict) diffStarts(a, b *Replay) (found []finding.Finding) {
	const mostSettings = 20
	if a.settings == nil || b.settings == nil {
		return nil
	}
	mismatch := func(message, path string, x, y []byte) {
		found = append(found, finding.Finding{Kind: finding.Config, Message: message, Path: path, A: x, B: y})
	}
	if a.version != b.version {
		mismatch("the engine version differs", "engine_version", jsonString(a.version), jsonString(b.version))
	}
	if x, y := listMods(a.mods, false), listMods(b.mods, false); x != y {
		mismatch("the mods, their versions or their order differ", "mods", jsonString(x), jsonString(y))
	} else if x, y := listMods(a.mods, true), listMods(b.mods, true); x != y {
		v.notef("the games have different mods that claim not to change the simulation (%s vs %s); doubt that claim if nothing else explains a desync", x, y)
	}
	settings := 0
	for _, d := range timeline.Diff(a.settings, b.settings) {
		if d.Change == timeline.Reordered {
			continue
		}
		switch d.Steps[0].Name {
		case "engine_version", "mods", "timestamp":
		case "matchID":
			v.notef("the match ids differ (%s vs %s), so these are not two recordings of one match", d.A, d.B)
		case "gameSpeed":
			v.notef("the game speeds differ (%s vs %s), which does not change the simulation", d.A, d.B)
		default:
			if settings++; settings <= mostSettings {
				mismatch("a setting differs", d.Path, valueJSON(d.A), valueJSON(d.B))
			}
		}
	}
	if settings > mostSettings {
		v.notef("%d more settings differ", settings-mostSettings)
	}
	return found
}

func listMods(mods []Mod, cosmeticToo bool) string {
	var names []string
	for _, m := range mods {
		if cosmeticToo || !m.Cosmetic {
			names = append(names, m.Folder+" "+m.Version)
		}
	}
	return strings.Join(names, ", ")
}

// hashLine is a replay as a timeline of the hashes that can be compared with
// another's: a quick hash says nothing beside a full one.
type hashLine struct{ replay, other *Replay }

func (l hashLine) Ticks() []timeline.Tick { return l.replay.numbers() }

func (l hashLine) State(timeline.Tick) (*timeline.Node, error) { return nil, nil }

func (l hashLine) Hash(t timeline.Tick) (timeline.Hash, error) {
	if own := l.replay.turn(t); own.quick == l.other.turn(t).quick {
		return timeline.Hash(own.hash), nil
	}
	return "", nil
}

// inputLine is a replay as a timeline whose states are each turn's input.
type inputLine struct{ replay *Replay }

func (l inputLine) Ticks() []timeline.Tick { return l.replay.numbers() }

func (l inputLine) Hash(timeline.Tick) (timeline.Hash, error) { return "", nil }

func (l inputLine) State(t timeline.Tick) (*timeline.Node, error) {
	turn := l.replay.turn(t)
	list := &timeline.Node{Name: "commands", Kind: timeline.List}
	for _, c := range turn.commands {
		data, err := dump.ParseJSON(c.json)
		if err != nil {
			return nil, fmt.Errorf("%s: a command of turn %d: %w", l.replay.name, t, err)
		}
		fields := data.Children
		if data.Kind != timeline.Struct {
			data.Name, fields = "data", []*timeline.Node{data}
		}
		player := &timeline.Node{Name: "player", Kind: timeline.Int, Bits: uint64(c.player)}
		list.Children = append(list.Children, &timeline.Node{Kind: timeline.Struct, Ordered: true, Children: append([]*timeline.Node{player}, fields...)})
	}
	length := &timeline.Node{Name: "length", Kind: timeline.Int, Bits: uint64(turn.length)}
	return &timeline.Node{Kind: timeline.Struct, Children: []*timeline.Node{length, list}}, nil
}
