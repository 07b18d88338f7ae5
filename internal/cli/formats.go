package cli

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/timeline"
)

// formatTable lists what reprise reads. The first format that recognises a
// file has it, so those that search a folder or a log come last.
func formatTable(out *output) []*format {
	return []*format{
		// One line a format.
		tapeFormat(out),
		lockstepFormat(out),
		zeroADFormat(out),
		widelandsFormat(out),
	}
}

// format is one engine's files. Any function but recognise may be nil. Those
// that print do it through output.answer or output.verdict.
type format struct {
	// name says what the files are, in the plural: "Widelands files".
	name string
	// recognise goes by content, such as Source.Head, and is also asked about folders.
	recognise func(src *source.Source) bool
	// flags adds the format's own flags to the named command: info, diff,
	// dump, state, history, find, replay or check. They are refused for other
	// formats' files.
	flags func(command string, flags *pflag.FlagSet)

	info func(ctx context.Context, src *source.Source) error
	// diff is given two inputs; or more, if diffsMany is set; or one that holds
	// both sides, if diffsOne is.
	diff      func(ctx context.Context, srcs []*source.Source) error
	diffsMany bool
	diffsOne  bool
	dump      func(ctx context.Context, src *source.Source, span timeline.Span) error
	// timeline serves state, history and find, which close the Timeline if it
	// is an io.Closer.
	timeline func(ctx context.Context, src *source.Source) (timeline.Timeline, error)

	replay func(ctx context.Context, src *source.Source, opts replayOptions) error
	check  func(ctx context.Context, src *source.Source, opts checkOptions) error
	// checkGame is given what names no file that any format recognises.
	checkGame func(ctx context.Context, game string, opts checkOptions) error
}

// inputs opens the files of one command.
type inputs struct {
	cmd     *cobra.Command
	formats []*format
	// owners says which format added each flag.
	owners map[string]*format
}

// newInputs adds the formats' own flags to cmd.
func newInputs(out *output, cmd *cobra.Command) *inputs {
	in := &inputs{cmd: cmd, formats: formatTable(out), owners: map[string]*format{}}
	for _, f := range in.formats {
		if f.flags == nil {
			continue
		}
		own := pflag.NewFlagSet(f.name, pflag.ContinueOnError)
		f.flags(cmd.Name(), own)
		own.VisitAll(func(flag *pflag.Flag) {
			in.owners[flag.Name] = f
			cmd.Flags().AddFlag(flag)
		})
	}
	return in
}

// with opens the named inputs, which must all be of one format, for the
// duration of use.
func (in *inputs) with(names []string, use func(*format, []*source.Source) error) error {
	var (
		first *format
		srcs  []*source.Source
	)
	for _, name := range names {
		src, err := source.Open(name)
		if err != nil {
			return err
		}
		defer src.Close()
		f, err := in.recognise(src)
		if err != nil {
			return err
		}
		if first != nil && f != first {
			return fmt.Errorf("%s and %s cannot be compared: reprise reads them as %s and as %s", names[0], name, first.name, f.name)
		}
		first, srcs = f, append(srcs, src)
	}
	if err := in.refuseForeignFlags(first); err != nil {
		return err
	}
	return use(first, srcs)
}

func (in *inputs) refuseForeignFlags(f *format) (err error) {
	in.cmd.Flags().Visit(func(flag *pflag.Flag) {
		if owner := in.owners[flag.Name]; owner != nil && owner != f {
			err = fmt.Errorf("--%s is for %s, not for %s", flag.Name, owner.name, f.name)
		}
	})
	return err
}

func (in *inputs) recognise(src *source.Source) (*format, error) {
	files, err := src.Files()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, f := range in.formats {
		if f.recognise(src) {
			return f, nil
		}
		names = append(names, f.name)
	}
	known := strings.Join(names, ", ")
	switch {
	case len(files) == 0:
		return nil, fmt.Errorf("%s holds no files", src.Name)
	case src.IsDir():
		return nil, fmt.Errorf("%s holds nothing that reprise reads as a whole (it reads %s); name a file in it", src.Name, known)
	case isTar(src.Head()):
		return nil, fmt.Errorf("%s is a tar archive; unpack it first, or use zip", src.Name)
	default:
		return nil, fmt.Errorf("%s is not a file that reprise reads (%s), or its start is damaged", src.Name, known)
	}
}

func isTar(head []byte) bool {
	const magicAt = 257
	return len(head) > magicAt && bytes.HasPrefix(head[magicAt:], []byte("ustar"))
}

// unsupported is the error for a format that lacks this command's function.
func (in *inputs) unsupported(f *format, src *source.Source) error {
	return fmt.Errorf("%s: %s does not work on %s; see reprise info for what it holds", src.Name, in.cmd.Name(), f.name)
}
