package widelands

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/reprise/reprise/internal/finding"
)

// streamPair is two streams and the place where they part.
type streamPair struct {
	parting
	streams [2]*stream
	starts  [2]int64 // the offsets from which they were compared
	views   [2]view
	linedUp bool
}

func (c *Comparison) compareStreams(ctx context.Context, a, b *stream) error {
	if a.old != b.old {
		return fmt.Errorf("%s and %s are from different releases: one is from Build 19 or before, whose streams have no tags", a.file.Name, b.file.Name)
	}
	if a.excerpt != nil && b.excerpt != nil && a.excerpt.release != b.excerpt.release {
		c.Note(fmt.Sprintf("the releases differ, which alone can cause a desync: %s vs %s", a.excerpt.release, b.excerpt.release))
	}
	firstA, firstB := a.firstTime(), b.firstTime()
	p := streamPair{streams: [2]*stream{a, b}}
	var err error
	if p.linedUp, err = lineUp(a, b); err != nil {
		return err
	}
	if p.linedUp {
		c.Note(fmt.Sprintf("a starts at %d ms and b at %d ms; they were lined up, and what came before %d ms is not compared", firstA, firstB, max(firstA, firstB)))
	}
	p.starts = [2]int64{a.offset, b.offset}
	if p.parting, err = findParting(a, b); err != nil {
		return err
	}
	for i, s := range p.streams {
		p.views[i] = p.view(i, s, p.starts[i])
	}
	for i, s := range p.streams {
		// A log that is cut in mid-line may end with the wrong half of a number.
		if at := p.views[i].at; len(at) == 0 || at[0].cut && s.log != nil && s.log.reversed {
			return c.endsFirst(&p, i)
		}
	}
	for i, s := range p.streams {
		if at := p.views[i].at[0]; len(bytes.Trim(p.ahead[i], "\x00")) == 0 && (at.tag == undecoded || len(p.ahead[i]) > 16) {
			return fmt.Errorf("%s has only zeros from offset %d on, as a file has after a power cut; until then, at %d ms, the two agree", s.file.Name, p.starts[i]+p.equal, p.views[i].lastCommon().time)
		}
	}
	c.explain(ctx, &p)
	return nil
}

// lastCommon returns the last command whose RunQueue both streams have.
func (v view) lastCommon() running {
	switch {
	case len(v.at) > 0 && v.at[0].tag != runQueue:
		return v.at[0].command
	case len(v.before) > 0:
		return v.before[len(v.before)-1].command
	}
	return running{time: noTime}
}

// endsFirst reports that stream i ends before any difference.
func (c *Comparison) endsFirst(p *streamPair, i int) error {
	s, v := p.streams[i], p.views[i]
	until := v.lastCommon().time
	if until == noTime {
		return fmt.Errorf("%s ends before its first command, so there is nothing to compare", s.file.Name)
	}
	for _, e := range slices.Concat(v.before, v.at) {
		if e.cut {
			s.noteCut(&e)
		}
	}
	other := p.streams[1-i].file.Name
	if len(p.ahead[1-i]) == 0 {
		c.agree(until, "%s and %s agree to their end, at %s", p.streams[0].file.Name, p.streams[1].file.Name, moment(until))
	} else {
		c.agree(until, "%s agrees with %s until it ends, at %s; the other only goes on for longer", s.file.Name, other, moment(until))
	}
	return nil
}

func (c *Comparison) explain(ctx context.Context, p *streamPair) {
	depth := min(len(p.views[0].at), len(p.views[1].at)) - 1
	at := [2]entry{p.views[0].at[depth], p.views[1].at[depth]}
	a, b := &at[0], &at[1]

	// The blame goes to the command that one side runs and the other does not yet.
	blamed, command := 0, p.views[0].lastCommon()
	var what string
	switch {
	case a.startsCommand() && b.startsCommand():
		if b.command.time < a.command.time || b.command.time == a.command.time && a.command.actor == 0 && b.command.actor != 0 {
			blamed = 1
		}
		command = at[blamed].command
		what = fmt.Sprintf("%s runs %s, but %s goes on to %s at %d ms", sideNames[blamed], command, sideNames[1-blamed], at[1-blamed].command, at[1-blamed].command.time)
	case a.tag == objectActs && b.tag == objectActs:
		what = fmt.Sprintf("a runs %s, but b runs %s", a.command, b.command)
	default:
		if a.tag == runQueue {
			blamed, command = 1, p.views[1].lastCommon()
		}
		what = fmt.Sprintf("in %s, a %s, but b %s", command, deed(a), deed(b))
	}
	f := finding.Finding{Kind: finding.Divergence, Offset: &a.offset, OffsetB: &b.offset, Message: "before any command, " + what}
	if command.time != noTime {
		f.Tick, f.Message = &command.time, fmt.Sprintf("at %s, %s", moment(command.time), what)
	}
	if command.actor != 0 {
		f.Serial = new(uint32(command.actor))
	}
	if a.tag == b.tag {
		setValues(&f, a.tag.String(), a.fields(), b.fields())
	} else {
		f.Path, f.A, f.B = "entry", stringNode("", a.tag.String()).JSON(), stringNode("", b.tag.String()).JSON()
	}

	f.Details = section("both have:", slices.Concat(p.views[0].before, p.views[0].at[:depth]))
	for i, s := range p.streams {
		heading := fmt.Sprintf("then %s (%s):", sideNames[i], s.place(ctx, at[i].offset))
		f.Details = append(f.Details, section(heading, slices.Concat(p.views[i].at[depth:], p.views[i].after))...)
		c.Entries = append(c.Entries, at[i].line())
		if at[i].tag == undecoded && !s.old {
			s.notef("has bytes that are no known entry at offset %d, in %s, so decoding is partial. %s", at[i].offset, command, whyUndecoded)
		}
	}
	f.Details = append(f.Details, p.objectStory(command, blamed, &at[blamed], &at[1-blamed])...)
	c.Add(f)
	if !slices.ContainsFunc(p.views[0].before, func(e entry) bool { return e.command.time < command.time }) && p.equal < 256 {
		c.Note("they differ from the first moment that both hold, so they may have parted before it, or be from different games")
	}
}

func deed(e *entry) string {
	switch {
	case e.startsCommand():
		return "goes on to the next command"
	case e.tag == undecoded:
		return "has undecoded " + bytesNode("", e.raw).String()
	}
	return "has " + shorten(e.line().content())
}

// shorten keeps a long list from filling the screen.
func shorten(line string) string {
	const most = 200
	if runes := []rune(line); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return line
}

func section(heading string, entries []entry) []string {
	if len(entries) == 0 {
		return nil
	}
	lines := []string{heading}
	for _, e := range entries {
		lines = append(lines, shorten(e.line().String()))
	}
	return lines
}

// objectStory tells what the object at the heart of a difference did before, and
// when the other side gets round to it.
func (p *streamPair) objectStory(command running, blamed int, own, other *entry) []string {
	serial, name := command.actor, command.actorName()
	for _, n := range slices.Concat(own.fields(), other.fields()) {
		if serial == 0 && n.Type == serialType {
			serial, name = Serial(n.Bits), fmt.Sprintf("object %d", n.Bits)
		}
	}
	if serial == 0 {
		return nil
	}
	entries, since := p.history(serial, p.streams[blamed], p.starts[blamed], own.offset)
	lines := section("recent history of "+name+":", entries)
	if len(entries) == 0 && since != noTime {
		lines = []string{fmt.Sprintf("no entry since %d ms names %s", since, name)}
	}
	if command.actor == 0 || other.command.actor == serial {
		return lines
	}
	rest := p.views[1-blamed].rest
	for e := new(entry); rest.next(e); {
		if e.startsCommand() && e.command.actor == serial {
			return append(lines, fmt.Sprintf("in %s, %d next acts at %d ms, %d ms later", sideNames[1-blamed], serial, e.command.time, e.command.time-command.time))
		}
	}
	return lines
}
