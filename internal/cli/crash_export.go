package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/getsentry/sentry-go"

	"github.com/reprise/reprise/internal/crash/screen"
	"github.com/reprise/reprise/internal/crash/triage"
	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/term"
)

func (c *crashCommand) export(crashes []*triage.Case) error {
	if c.markdown != "" {
		if err := c.write(c.markdown, triage.Markdown(c.result.Groups, c.all)); err != nil {
			return err
		}
	}
	if c.envelope+c.png+c.frame == "" {
		return nil
	}
	if len(crashes) != 1 {
		return fmt.Errorf("--sentry, --png and --frame are for one crash, but there are %d", len(crashes))
	}
	one := crashes[0]
	if c.envelope != "" {
		envelope, err := one.Envelope(runner.Version())
		if err == nil {
			err = c.write(c.envelope, envelope)
		}
		if err != nil {
			return err
		}
	}
	if c.png != "" {
		game, build := "the game", ""
		if one.Header != nil {
			game, build = one.Header.Package, one.Header.Build
		}
		path, _ := filepath.Abs(one.Name) // it is only shown
		if err := c.write(c.png, screen.FactsOf(one.Report, game, build, path).PNG()); err != nil {
			return err
		}
	}
	switch picture := one.Report.Picture; {
	case c.frame == "":
		return nil
	case picture == nil:
		return fmt.Errorf("%s holds no frame, as only a run in a window does; draw one with reprise replay --frames", one.Name)
	default:
		return c.write(c.frame, picture.PNG)
	}
}

// write never replaces a tape, which is what a forgotten file name would lead to.
func (c *crashCommand) write(path string, data []byte) error {
	switch {
	case path == "-" && c.out.json:
		return errors.New("with --json, stdout holds only the JSON; name a file in place of -")
	case path == "-":
		_, err := c.out.stdout.Write(data)
		return err
	case filepath.Ext(path) == ".tape":
		return fmt.Errorf("%s is a tape's name; the flag before it takes the file to write", path)
	}
	return replace.Bytes(path, data)
}

func (c *crashCommand) upload(ctx context.Context, crashes []*triage.Case) error {
	if c.dsn == "" {
		return nil
	}
	dsn, err := sentry.NewDsn(c.dsn)
	if err != nil {
		return fmt.Errorf("--dsn: %w", err)
	}
	for sent, one := range crashes {
		isBest := slices.ContainsFunc(c.result.Groups, func(g *triage.Group) bool { return g.Best == one })
		var envelope []byte
		if !isBest {
			err = one.Complete()
		}
		if err == nil {
			envelope, err = one.Envelope(runner.Version())
		}
		if err == nil {
			err = triage.Upload(ctx, dsn, runner.Version(), envelope)
		}
		if err != nil {
			return fmt.Errorf("uploading %s, after %d of %d: %w", one.Name, sent, len(crashes), err)
		}
	}
	c.out.sayf("uploaded %s to %s", term.Count(len(crashes), "crash"), dsn.GetHost())
	return nil
}
