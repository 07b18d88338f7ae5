package zeroad

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const gameProgram = "pyrogenesis"

// Game is an installed 0 A.D.
type Game struct {
	Program string // empty to look for it
	Mods    string // a folder of mods, searched before the user's own; may be empty
	// Output receives what the game prints, and Say what is going on. Either may be nil.
	Output io.Writer
	Say    func(format string, args ...any)
}

// Find returns the path of the game's program.
func (g Game) Find() (string, error) {
	names := []string{gameProgram, "/usr/games/" + gameProgram, "0ad", "/Applications/0 A.D..app/Contents/MacOS/" + gameProgram}
	if g.Program != "" {
		names = []string{g.Program}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	if g.Program != "" {
		return "", fmt.Errorf("%s is not a program that can be run", g.Program)
	}
	return "", errors.New("0 A.D. is not installed, or pyrogenesis is not on the PATH; install it (Debian: apt-get install 0ad), or name it with --pyrogenesis. diff and info need no game")
}

func (g Game) sayf(format string, args ...any) {
	if g.Say != nil {
		g.Say(format, args...)
	}
}

// sitting is a scratch home in which the game plays one replay, as often as is
// needed. A replay writes into its working folder, so each run gets its own.
type sitting struct {
	Game
	program, home string
	replay        *Replay
}

func (g Game) prepare(r *Replay) (*sitting, error) {
	switch {
	case r.settings == nil:
		return nil, fmt.Errorf("%s has no start line, so the game cannot play it", r.name)
	case len(r.turns) == 0:
		return nil, fmt.Errorf("%s has no turns to play", r.name)
	case r.first() > 0:
		return nil, fmt.Errorf("%s starts at turn %d, as after a rejoin or a loaded game, and the game can replay only from turn 0; use the commands.txt of a player who was there from the start", r.name, r.first())
	}
	program, err := g.Find()
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "reprise-0ad-")
	if err != nil {
		return nil, err
	}
	s := &sitting{Game: g, program: program, home: home, replay: r}
	if err := s.linkMods(); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *sitting) close() { _ = os.RemoveAll(s.home) } // what is left is in the temporary folder

func (s *sitting) modFolders() []string {
	var folders []string
	if s.Mods != "" {
		folders = append(folders, s.Mods)
	}
	home, _ := os.UserHomeDir() // without one there are no mods of the user's
	return append(folders, filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "0ad", "mods"))
}

// linkMods brings the replay's mods into the scratch home. One that is not
// found may be among the game's own; the game says if it is not.
func (s *sitting) linkMods() error {
	mods := filepath.Join(s.home, "data", "0ad", "mods")
	if err := os.MkdirAll(mods, 0o755); err != nil {
		return err
	}
	if _, err := os.Stat(s.Mods); s.Mods != "" && err != nil {
		return err
	}
	linked := map[string]bool{}
	for _, mod := range append(slices.Clone(s.replay.mods), Mod{Folder: "user"}) { // the game always adds that one
		if !filepath.IsLocal(mod.Folder) || strings.ContainsAny(mod.Folder, `/\`) || mod.Folder == "." {
			return fmt.Errorf("%s names the mod %q, which is not the name of a folder", s.replay.name, mod.Folder)
		}
		for _, folder := range s.modFolders() {
			from, err := filepath.Abs(filepath.Join(folder, mod.Folder))
			if _, missing := os.Stat(from); err != nil || missing != nil || linked[mod.Folder] {
				continue
			}
			linked[mod.Folder] = true
			if err := lend(from, filepath.Join(mods, mod.Folder)); err != nil {
				return fmt.Errorf("the mod %s: %w", mod.Folder, err)
			}
		}
	}
	return nil
}

// played is one run of the game.
type played struct {
	*output
	dir  string // holds what it wrote
	exit error  // how it ended, unless that was well or it was stopped
}

// play runs the game until it ends, fails a test or reports an error. It plays
// r, which is the sitting's replay, maybe shortened or with other hashes.
func (s *sitting) play(ctx context.Context, r *Replay, flags ...string) (*played, error) {
	dir, err := os.MkdirTemp(s.home, "run-")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	r.write(&text)
	commands := filepath.Join(dir, "commands.txt")
	if err := os.WriteFile(commands, text.Bytes(), 0o644); err != nil {
		return nil, err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, s.program, r.arguments(commands, flags...)...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	// With no display, the game asks on stdin how to go on after an error. It
	// takes two "continue" to get past noCrashLog to the real text. Then "exit",
	// for the end of input would start a debugger.
	cmd.Stdin = strings.NewReader("cc" + strings.Repeat("e", 64))
	cmd.Env = append(os.Environ(), "DISPLAY=", "HOME="+s.home,
		"XDG_DATA_HOME="+filepath.Join(s.home, "data"), "XDG_CACHE_HOME="+filepath.Join(s.home, "cache"), "XDG_CONFIG_HOME="+filepath.Join(s.home, "config"))
	p := &played{output: newOutput("the game's output"), dir: dir}
	printed, sink := io.Pipe()
	cmd.Stdout, cmd.Stderr = sink, sink
	if err := leaveRoot(cmd, s.home); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("%s could not be started in %s: %w", s.program, dir, err)
	}
	go func() {
		if err := cmd.Wait(); running.Err() == nil {
			p.exit = err
		}
		sink.Close()
	}()
	err = s.follow(p.output, printed, stop)
	return p, cmp.Or(ctx.Err(), err)
}

// follow reads all that the game prints, and stops it when there is no more to learn.
func (s *sitting) follow(o *output, printed io.Reader, stop func()) (failure error) {
	const sayEvery = 10 * time.Second
	said, done := time.Now(), false
	for lines := bufio.NewReader(printed); ; {
		line, err := lines.ReadString('\n')
		if !done {
			if s.Output != nil {
				fmt.Fprint(s.Output, line)
			}
			failure = cmp.Or(o.feed(line), s.missingMods(o))
		}
		if err != nil {
			o.endMessage()
			return cmp.Or(failure, s.missingMods(o))
		}
		if done = failure != nil || o.crash != nil || o.testFolder != "" && o.stopped; done {
			stop()
		}
		if s.Output == nil && time.Since(said) > sayEvery {
			s.sayf("turn %d of %d", max(o.computed.last(), 0), s.replay.last())
			said = time.Now()
		}
	}
}

// missingMods is an error if the game plays without a mod that matters, which
// would make every hash differ. The game itself only warns.
func (s *sitting) missingMods(o *output) error {
	for _, want := range s.replay.mods {
		if o.enabledMods != nil && !want.Cosmetic && !slices.ContainsFunc(o.enabledMods, func(m Mod) bool { return m.Folder == want.Folder }) {
			return fmt.Errorf("%s needs the mod %s %s, which the game lacks or finds incompatible; put it in %s, or name its parent folder with --mods",
				s.replay.name, want.Folder, want.Version, s.modFolders()[0])
		}
	}
	return nil
}
