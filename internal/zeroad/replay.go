package zeroad

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/zeroad/dump"
)

// Replay is a commands.txt, or the turns and hashes of a replay's output.
type Replay struct {
	name string
	path string // where the game can read it; empty if it cannot

	start    string         // the JSON of the first line; empty if there is none
	settings *timeline.Node // the same, parsed
	version  string
	mods     []Mod

	turns       []turn // ascending
	hasCommands bool   // false for replay output
	finalHash   string // of the last state, which only replay output has
	caveats     []string
}

// Mod is one of the mods that a game was played with.
type Mod struct {
	Folder  string `json:"mod"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Cosmetic mods, by their own word, cannot change the simulation.
	Cosmetic bool `json:"ignoreInCompatibilityChecks"`
}

type turn struct {
	number   timeline.Tick
	length   int // in ms
	commands []command
	hash     string // of the state after it; may be empty
	quick    bool   // the hash covers only the generator, the next entity id and the positions
}

type command struct {
	player int
	json   string
}

var (
	isHash  = regexp.MustCompile(`^[[:xdigit:]]{32}$`).MatchString
	isEntry = regexp.MustCompile(`^(start \{|turn \d+ \d+$)`).MatchString
)

func readReplay(src *source.Source) (*Replay, error) {
	text, err := readText(src)
	if err != nil {
		return nil, err
	}
	r := &Replay{name: src.Name, path: src.Path(), hasCommands: true}
	return r, r.parse(text)
}

func (r *Replay) parse(text string) error {
	var (
		open    *turn // begun, and not yet ended
		started bool
	)
	lines := strings.Split(strings.TrimSpace(text), "\n")
	above := strings.Count(text[:len(text)-len(strings.TrimLeft(text, " \t\n"))], "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if started = started || isEntry(line); !started || line == "" {
			continue
		}
		err := r.entry(line, &open)
		if err != nil && i == len(lines)-1 && len(r.turns) > 0 {
			r.caveats = append(r.caveats, fmt.Sprintf("%s is cut short in its last line, which was left out", r.name))
		} else if err != nil {
			return fmt.Errorf("%s:%d: %w", r.name, above+i+1, err)
		}
	}
	if !started {
		return fmt.Errorf("%s has neither a start line nor a turn", r.name)
	}
	if open != nil {
		r.caveats = []string{fmt.Sprintf("%s is cut short in turn %d, which was left out", r.name, open.number)}
	}
	return nil
}

func (r *Replay) entry(line string, open **turn) error {
	word, rest, _ := strings.Cut(line, " ")
	inTurn := word == "cmd" || word == "end"
	switch {
	case inTurn && *open == nil:
		return fmt.Errorf("%q comes before its turn line", word)
	case word == "start":
		return r.parseStart(rest)
	case word == "turn" && *open != nil:
		return fmt.Errorf("turn %d has no end line", (*open).number)
	case word == "turn":
		var t turn
		if _, err := fmt.Sscanf(rest, "%d %d", &t.number, &t.length); err != nil || t.number < 0 {
			return fmt.Errorf("expected a turn's number and length, but found %.40q", rest)
		}
		if len(r.turns) > 0 && t.number <= r.last() {
			return fmt.Errorf("turn %d comes after turn %d; were two replays joined, or was time warp used?", t.number, r.last())
		}
		*open = &t
	case word == "cmd":
		player, data, _ := strings.Cut(rest, " ")
		id, err := strconv.Atoi(player)
		if err != nil || !json.Valid([]byte(data)) {
			return fmt.Errorf("expected a player and a command in JSON, but found %.60q", rest)
		}
		(*open).commands = append((*open).commands, command{id, strings.TrimSpace(data)})
	case word == "end":
		r.turns, *open = append(r.turns, **open), nil
	case word == "hash" || word == "hash-quick":
		if rest = strings.TrimSpace(rest); !isHash(rest) || len(r.turns) == 0 || *open != nil {
			return fmt.Errorf("expected a hash of 32 digits after a turn's end, but found %.60q", line)
		}
		t := &r.turns[len(r.turns)-1]
		t.hash, t.quick = strings.ToLower(rest), word == "hash-quick"
	default:
		return fmt.Errorf("expected turn, cmd, end or hash, but found %.40q", line)
	}
	return nil
}

func (r *Replay) parseStart(text string) error {
	if r.settings != nil {
		return fmt.Errorf("a second start line; were two replays joined?")
	}
	var fields struct {
		Version string          `json:"engine_version"`
		Mods    json.RawMessage `json:"mods"`
	}
	settings, err := dump.ParseJSON(text)
	if err = cmp.Or(err, json.Unmarshal([]byte(text), &fields)); err != nil {
		return fmt.Errorf("the start line is damaged or cut short: %w", err)
	}
	r.start, r.settings, r.version = text, settings, fields.Version
	if json.Unmarshal(fields.Mods, &r.mods) != nil {
		r.mods = nil
		for _, m := range dump.Children(settings, "mods") { // older releases write [folder, version]
			if len(m.Children) == 2 {
				r.mods = append(r.mods, Mod{Folder: m.Children[0].Text, Name: m.Children[0].Text, Version: m.Children[1].Text})
			}
		}
	}
	return nil
}

// first returns the first turn, or noTurn.
func (r *Replay) first() timeline.Tick {
	if len(r.turns) == 0 {
		return noTurn
	}
	return r.turns[0].number
}

// last returns the last turn, or noTurn.
func (r *Replay) last() timeline.Tick {
	if len(r.turns) == 0 {
		return noTurn
	}
	return r.turns[len(r.turns)-1].number
}

func (r *Replay) numbers() []timeline.Tick {
	numbers := make([]timeline.Tick, len(r.turns))
	for i, t := range r.turns {
		numbers[i] = t.number
	}
	return numbers
}

// turn returns the turn of that number, or the zero turn.
func (r *Replay) turn(number timeline.Tick) turn {
	if i, ok := slices.BinarySearchFunc(r.turns, number, func(t turn, n timeline.Tick) int { return cmp.Compare(t.number, n) }); ok {
		return r.turns[i]
	}
	return turn{}
}

func (r *Replay) hashes() (full, quick int) {
	for _, t := range r.turns {
		switch {
		case t.hash == "":
		case t.quick:
			quick++
		default:
			full++
		}
	}
	return full, quick
}

// setting returns the text at a path in the start line, or "".
func (r *Replay) setting(path ...string) string { return textAt(r.settings, path...) }

func textAt(n *timeline.Node, path ...string) string {
	for _, name := range path {
		n = dump.Child(n, name)
	}
	if n == nil {
		return ""
	}
	return n.Text
}

// Player is one of a game's players.
type Player struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Civ  string `json:"civ,omitempty"`
	AI   string `json:"ai,omitempty"`
}

func (r *Replay) players() (players []Player) {
	for _, p := range dump.Children(dump.Child(r.settings, "settings"), "PlayerData") {
		if p.Kind == timeline.Nil && len(players) == 0 { // gaia, where it is listed
			continue
		}
		players = append(players, Player{len(players) + 1, textAt(p, "Name"), textAt(p, "Civ"), textAt(p, "AI")})
	}
	return players
}

// until returns the replay without the turns after last.
func (r *Replay) until(last timeline.Tick) *Replay {
	short := *r
	if i := slices.IndexFunc(r.turns, func(t turn) bool { return t.number > last }); i >= 0 {
		short.turns = r.turns[:i]
	}
	return &short
}

// withFinalHash returns replay output whose last turn has the final hash, which is a full one.
func (r *Replay) withFinalHash() *Replay {
	out := *r
	if out.turns = slices.Clone(r.turns); len(out.turns) > 0 {
		last := &out.turns[len(out.turns)-1]
		last.hash, last.quick = r.finalHash, false
	}
	return &out
}

// write writes the replay as the game does.
func (r *Replay) write(w io.Writer) {
	fmt.Fprintf(w, "start %s\n", r.start)
	for _, t := range r.turns {
		fmt.Fprintf(w, "turn %d %d\n", t.number, t.length)
		for _, c := range t.commands {
			fmt.Fprintf(w, "cmd %d %s\n", c.player, c.json)
		}
		fmt.Fprintln(w, "end")
		if t.hash != "" {
			fmt.Fprintln(w, t.hashWord(), t.hash)
		}
	}
}

func (t turn) hashWord() string {
	if t.quick {
		return "hash-quick"
	}
	return "hash"
}
