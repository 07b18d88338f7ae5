package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/zeroad"
)

// zeroADCommands are the commands on 0 A.D.'s files, with their own flags.
type zeroADCommands struct {
	out    *output
	game   zeroad.Game
	chart  string
	dumps  string
	keep   string
	tests  []string
	rejoin []int64
}

func zeroADFormat(out *output) *format {
	z := &zeroADCommands{out: out, game: zeroad.Game{Say: out.sayf}}
	return &format{
		name:      "0 A.D. files",
		recognise: zeroad.Recognise,
		flags:     z.addFlags,
		info:      z.info,
		diff:      z.diff,
		diffsOne:  true,
		dump:      z.dump,
		replay:    z.replay,
		check:     z.check,
		timeline: func(_ context.Context, src *source.Source) (timeline.Timeline, error) {
			files, err := zeroad.Open(src)
			if err != nil {
				return nil, err
			}
			return files.Timeline()
		},
	}
}

func (z *zeroADCommands) addFlags(command string, flags *pflag.FlagSet) {
	switch command {
	case "info":
		flags.StringVar(&z.chart, "chart", "", "0 A.D.: draw a profile.txt into this SVG `file`")
	case "replay":
		flags.StringVar(&z.dumps, "dumps", "", "0 A.D.: write every turn's state into this new `folder`")
	case "check":
		var all []string
		for _, test := range zeroad.AllTests {
			all = append(all, string(test))
		}
		flags.StringSliceVar(&z.tests, "tests", all, "0 A.D.: the `tests` to run")
		flags.Int64SliceVar(&z.rejoin, "rejoin", nil, "0 A.D.: the `turns` to rejoin at; the middle one if none is given")
		flags.StringVar(&z.keep, "keep", "", "0 A.D.: keep the files of failed tests in this `folder`")
	}
	if command == "replay" || command == "check" {
		flags.StringVar(&z.game.Program, "pyrogenesis", "", "0 A.D.: the game's `program` (default: the installed one)")
		flags.StringVar(&z.game.Mods, "mods", "", "0 A.D.: a `folder` of mods, searched before your own")
	}
}

func (z *zeroADCommands) info(ctx context.Context, src *source.Source) error {
	files, err := zeroad.Open(src)
	if err != nil {
		return err
	}
	info, err := zeroad.Describe(ctx, files)
	if err != nil {
		return err
	}
	if z.chart != "" {
		profile, err := files.Profile()
		if err != nil {
			return err
		}
		if err := zeroad.WriteChart(profile, z.chart); err != nil {
			return err
		}
		z.out.sayf("wrote %s", z.chart)
	}
	return z.out.answer(z.out.stdout, info, info.WriteText)
}

func (z *zeroADCommands) diff(ctx context.Context, srcs []*source.Source) error {
	var (
		sides   []*zeroad.Files
		verdict *zeroad.Verdict
		err     error
	)
	for _, src := range srcs {
		files, err := zeroad.Open(src)
		if err != nil {
			return err
		}
		sides = append(sides, files)
	}
	if len(sides) == 1 {
		verdict, err = zeroad.DiffWithin(ctx, sides[0])
	} else {
		verdict, err = zeroad.Diff(ctx, sides[0], sides[1])
	}
	if err != nil {
		return err
	}
	return z.print(z.out.stdout, verdict)
}

// print gives JSON every finding, and a person only the first few: a turn after
// a desync, hundreds of components may differ.
func (z *zeroADCommands) print(w io.Writer, v *zeroad.Verdict) error {
	const mostShown = 12
	if z.out.json {
		return z.out.verdict(w, v, nil)
	}
	if len(v.Findings) > mostShown {
		v.Notes = append([]finding.Finding{{Message: zeroad.Tally(v.Findings[mostShown:]) + "; --json lists them"}}, v.Notes...)
		v.Findings = v.Findings[:mostShown]
	}
	err := z.out.verdict(w, v, v.WriteSummary)
	v.WriteNext(w)
	return err
}

func (z *zeroADCommands) dump(ctx context.Context, src *source.Source, span timeline.Span) error {
	files, err := zeroad.Open(src)
	if err != nil {
		return err
	}
	result := struct {
		finding.Report
		Entries []zeroad.Entry `json:"entries"`
	}{Entries: []zeroad.Entry{}}
	w := bufio.NewWriter(z.out.stdout)
	defer w.Flush()
	caveats, err := files.List(ctx, span, func(e zeroad.Entry) {
		if z.out.json {
			result.Entries = append(result.Entries, e)
		} else {
			fmt.Fprintln(w, term.Safe(e.String()))
		}
	})
	if err != nil {
		return err
	}
	for _, caveat := range caveats {
		result.Note(caveat)
	}
	return z.out.answer(z.out.stderr, &result, nil)
}

func readZeroADReplay(src *source.Source) (*zeroad.Replay, error) {
	files, err := zeroad.Open(src)
	if err != nil {
		return nil, err
	}
	return files.Replay()
}

func (z *zeroADCommands) replay(ctx context.Context, src *source.Source, opts replayOptions) error {
	replay, err := readZeroADReplay(src)
	if err != nil {
		return err
	}
	if z.game.Output = z.out.stdout; z.out.json {
		z.game.Output = z.out.stderr
	}
	verdict, err := z.game.Play(ctx, replay, zeroad.PlayOptions{To: opts.to, NoVerify: opts.noVerify, Dumps: z.dumps, Profile: opts.profile})
	if err != nil {
		return err
	}
	return z.print(z.out.stderr, verdict)
}

func (z *zeroADCommands) check(ctx context.Context, src *source.Source, opts checkOptions) error {
	replay, err := readZeroADReplay(src)
	if err != nil {
		return err
	}
	own := zeroad.CheckOptions{Turns: opts.ticks, Keep: z.keep}
	for _, test := range z.tests {
		own.Tests = append(own.Tests, zeroad.Test(test))
	}
	for _, turn := range z.rejoin {
		own.Rejoin = append(own.Rejoin, timeline.Tick(turn))
	}
	verdict, err := z.game.Check(ctx, replay, own)
	if err != nil {
		return err
	}
	return z.print(z.out.stdout, verdict)
}
