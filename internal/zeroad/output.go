package zeroad

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/zeroad/logs"
)

// output is what the game prints while it replays.
type output struct {
	// computed has the hashes that the game got, and recorded those it expected.
	computed, recorded *Replay
	messages           logs.Messages
	// enabledMods is set only if the game warned that they are not the replay's.
	enabledMods []Mod
	testFolder  string // where the first failed test was written
	testTurn    timeline.Tick
	crash       *logs.Crash
	crashTurn   timeline.Tick
	// stopped is set once the game has reported an error, and asks how to go on.
	stopped bool

	pending  []string // the lines of a message so far
	previous string   // the last line that was not blank
}

var (
	outputTurn  = regexp.MustCompile(`^Turn (\d{1,9}) \((\d{1,9})\)\.\.\.`)
	outputHash  = regexp.MustCompile(`^(hash|hash-quick) (?:ok|MISMATCH) \(([[:xdigit:]]{32})(?: != ([[:xdigit:]]{32}))?\)`)
	outputFinal = regexp.MustCompile(`^# Final state: ([[:xdigit:]]{32})`)
	// outputError is what the game prints once it was told to go on after an error.
	outputError = regexp.MustCompile(`^(\S+\.(?:cpp|h))\((\d{1,9})\): (.*)`)
	// outputOther starts the other lines that end a message.
	outputOther = regexp.MustCompile(`^(ERROR: |WARNING: |[A-Z]+\| |GAME STARTED|Writing |Initializing the|Assertion failed|terminate called|` + noCrashLog + `)`)
	listedMod   = regexp.MustCompile(`(?m)^(.+) \((.*)\)$`)
)

// noCrashLog is what a replay says first when it crashes, if it may not write
// beside its program. That text then takes the place of the real one.
const noCrashLog = "Unable to open crashlog.txt"

func newOutput(name string) *output {
	return &output{computed: &Replay{name: name}, recorded: &Replay{name: name}}
}

func readOutput(src *source.Source) (*output, error) {
	text, err := readText(src)
	if err != nil {
		return nil, err
	}
	o, number := newOutput(src.Name), 0
	for line := range strings.Lines(text) {
		number++
		if err := o.feed(line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", src.Name, number, err)
		}
	}
	o.endMessage()
	return o, nil
}

// feed takes the next line.
func (o *output) feed(line string) error {
	if line = strings.TrimSpace(line); line == "" {
		return nil
	}
	defer func() { o.previous = line }()
	if m := outputTurn.FindStringSubmatch(line); m != nil {
		o.endMessage()
		number, _ := strconv.Atoi(m[1]) // at most nine digits
		length, _ := strconv.Atoi(m[2])
		t := turn{number: timeline.Tick(number), length: length}
		if t.number <= o.computed.last() {
			return fmt.Errorf("turn %d comes after turn %d; was the output of two runs joined?", t.number, o.computed.last())
		}
		o.computed.turns, o.recorded.turns = append(o.computed.turns, t), append(o.recorded.turns, t)
	} else if m := outputHash.FindStringSubmatch(line); m != nil && len(o.computed.turns) > 0 {
		o.endMessage()
		last := len(o.computed.turns) - 1
		got, want := &o.computed.turns[last], &o.recorded.turns[last]
		got.hash, got.quick = m[2], m[1] == "hash-quick"
		if *want = *got; m[3] != "" {
			want.hash = m[3]
		}
	} else if m := outputFinal.FindStringSubmatch(line); m != nil {
		o.endMessage()
		o.computed.finalHash = m[1]
	} else if !o.feedCrash(line) {
		o.feedMessage(line)
	}
	return nil
}

func (o *output) feedCrash(line string) bool {
	var crash *logs.Crash
	if logs.Location.MatchString(line) {
		crash, _ = logs.ParseCrash(o.previous + "\n" + line) // it has the line that it needs
	} else if m := outputError.FindStringSubmatch(line); m != nil {
		number, _ := strconv.Atoi(m[2])
		crash = &logs.Crash{Description: m[3], At: finding.StackFrame{File: m[1], Line: number}}
	} else {
		return false
	}
	o.endMessage()
	o.stopped = true
	if o.crash == nil && !strings.HasPrefix(crash.Description, noCrashLog) {
		o.crash, o.crashTurn = crash, o.computed.last()
	}
	return true
}

func (o *output) feedMessage(line string) {
	const mostLines = 200
	if outputOther.MatchString(line) {
		o.endMessage()
	}
	if dir, ok := strings.CutPrefix(line, "Writing serializationtest-data to "); ok && o.testFolder == "" {
		o.testFolder, o.testTurn = dir, o.computed.last()
	}
	if n := len(o.pending); n > 0 && n < mostLines || strings.HasPrefix(line, "ERROR: ") || strings.HasPrefix(line, "WARNING: ") {
		o.pending = append(o.pending, line)
	}
}

func (o *output) endMessage() {
	text := strings.Join(o.pending, "\n")
	o.pending = nil
	if _, enabled, ok := strings.Cut(text, "These mods are enabled:"); ok {
		o.enabledMods = []Mod{}
		for _, m := range listedMod.FindAllStringSubmatch(enabled, -1) {
			o.enabledMods = append(o.enabledMods, Mod{Folder: m[1], Version: m[2]})
		}
	}
	o.messages.Add(text, tickOf(o.computed.last()))
}

// judgeOutput reports the first hash that the game did not get, and how it
// died, if it did. It returns how many hashes agreed.
func (v *Verdict) judgeOutput(ctx context.Context, o *output) (agreed int, err error) {
	c, err := timeline.FirstDifference(ctx, hashLine{o.recorded, o.computed}, hashLine{o.computed, o.recorded})
	if err != nil {
		return 0, err
	}
	if c.Diverged {
		f := v.describeHash(o.recorded, o.computed, c.Tick)
		f.Details = append(f.Details, "a is the hash that was expected, and b the one that the replay got")
		v.Add(f)
	}
	switch {
	case o.testFolder != "":
		v.Add(finding.Finding{
			Kind: finding.Divergence, Tick: tickOf(o.testTurn), Message: onTurn(o.testTurn) + "a serialization or rejoin test failed",
			Remedy: "give the folder that it wrote, " + o.testFolder + ", to reprise diff",
		})
	case o.crash != nil:
		v.Add(o.crashFinding(o.crash.Finding(), o.crashTurn))
	case o.stopped:
		v.Add(o.crashFinding(finding.Finding{
			Kind: finding.Crash, Cause: finding.Fatal,
			Message: "the game stopped on an error, whose text it lost because it could not write crashlog.txt beside its program",
		}, o.computed.last()))
	}
	return c.Agreed, nil
}

// crashFinding adds the turn, and the errors that the game logged on it.
func (o *output) crashFinding(f finding.Finding, turn timeline.Tick) finding.Finding {
	const mostErrors = 3
	f.Tick, f.Message = tickOf(turn), onTurn(turn)+f.Message
	shown := 0
	for _, m := range o.messages.List {
		if m.Level == logs.Error && (m.Turn == nil && turn == noTurn || m.Turn != nil && *m.Turn == turn) && shown < mostErrors {
			f.Details, shown = append(f.Details, "the game said before it: "+m.Text), shown+1
		}
	}
	return f
}

// noteMessages notes errors before warnings, and each in the order met.
func noteMessages(r *finding.Report, messages []logs.Message) {
	const mostNotes = 10
	messages = slices.Clone(messages)
	slices.SortStableFunc(messages, func(a, b logs.Message) int { return strings.Compare(string(a.Level), string(b.Level)) })
	for _, m := range messages[:min(len(messages), mostNotes)] {
		what := "the game logged this " + string(m.Level)
		if m.Count > 1 {
			what += fmt.Sprintf(" %d times", m.Count)
		}
		if m.Turn != nil {
			what = onTurn(*m.Turn) + what
		}
		note := finding.Finding{Message: fmt.Sprintf("%s: %.2000s", what, m.Text), Tick: m.Turn, File: m.File, Line: m.Line, Stack: m.Stack}
		if !slices.ContainsFunc(r.Notes, func(n finding.Finding) bool { return n.Message == note.Message }) {
			r.Notes = append(r.Notes, note)
		}
	}
	if more := len(messages) - mostNotes; more > 0 {
		r.Note("the game logged " + term.Count(more, "more message"))
	}
}
