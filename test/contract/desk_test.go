// Package contract_test holds reprise to its word: the manual's commands work as shown,
// each command's JSON keeps its fields, stored files open, and Ctrl-C damages nothing.
package contract_test

import (
	"bufio"
	"flag"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
)

var rewrite = flag.Bool("rewrite", false, "write the files in testdata/json afresh, and those of testdata/v1 that are missing")

// desk is a terminal in the reader's module: a git repository with the dungeon at its top
// and the examples below. There is one, to share its builds, so no test here is parallel.
type desk struct {
	gametest.Shell
	// listening is where the game that runs in the background waits for its guests.
	listening string
	// making names the prop that the lines are to make, if any.
	making string
}

var (
	testdata   = gametest.Shell{Dir: filepath.Join(gametest.Root(), "test", "contract", "testdata")}
	module     gametest.Shell
	moduleOnce sync.Once
)

// newDesk clears away all that earlier commands have written.
func newDesk(t *testing.T) *desk {
	t.Helper()
	moduleOnce.Do(func() { module = makeModule(t) })
	if module.Dir == "" {
		t.Fatal("an earlier test could not make the module")
	}
	module.Exec(t, "git", "clean", "-fdxq").Want(t, 0)
	return &desk{Shell: module}
}

func makeModule(t *testing.T) gametest.Shell {
	top := gametest.SteadyDir(t, "contract")
	gametest.Must(t, os.RemoveAll(top))
	in := gametest.Shell{Dir: filepath.Join(top, "dungeon")}.With(
		"PATH="+filepath.Dir(gametest.Binary(t))+":"+os.Getenv("PATH"), "XDG_DATA_HOME="+top, "LIBGL_ALWAYS_SOFTWARE=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	gametest.Must(t, os.CopyFS(in.Dir, os.DirFS(gametest.MarkModule(t, filepath.Join(testdata.Dir, "dungeon")).Dir)))
	root := gametest.Shell{Dir: gametest.Root()}
	gametest.Must(t, fs.WalkDir(os.DirFS(root.Dir), "examples", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			in.Write(t, name, strings.ReplaceAll(root.Read(t, name), "github.com/reprise/reprise/examples/", "game/examples/"))
		}
		return err
	}))
	in.Exec(t, "sh", "-ec", `export GIT_AUTHOR_DATE="2026-01-01 00:00Z" GIT_COMMITTER_DATE="2026-01-01 00:00Z"
		git init -q; git config user.name reader; git config user.email reader@example.com
		git add .; git commit -qm first; git commit -qm second --allow-empty`).Want(t, 0)
	return in
}

// forAPerson are the flags by which a command does without somebody at the machine.
var forAPerson = []struct {
	command, unless *regexp.Regexp
	flags           string
}{
	{regexp.MustCompile(`^reprise record `), regexp.MustCompile(`--headless`), "--headless --ticks 6400 "},
	{regexp.MustCompile(`^reprise (view|shader watch) `), regexp.MustCompile(`--export`), "--no-open "},
}

var (
	serves       = regexp.MustCompile(`--no-open|--dap`)
	fixedAddress = regexp.MustCompile(`127\.0\.0\.1:[1-9]\d*`)
)

// enter runs a line of shell, having put on the desk the files that it names. A line
// that ends in & goes on until wait is called. One that serves is ended by Ctrl-C, once
// it has said where.
func (d *desk) enter(t *testing.T, line string) (wait func() gametest.Result) {
	t.Helper()
	d.provide(t, line)
	for _, p := range forAPerson {
		if !p.unless.MatchString(line) {
			line = p.command.ReplaceAllString(line, "${0}"+p.flags)
		}
	}
	line, inBackground := strings.CutSuffix(line, " &")
	if inBackground {
		d.listening = "127.0.0.1:0"
	}
	if d.listening != "" {
		line = fixedAddress.ReplaceAllString(line, d.listening)
	}
	if !inBackground && !serves.MatchString(line) {
		result := d.Exec(t, "bash", "-o", "pipefail", "-c", line)
		return func() gametest.Result { return result }
	}
	p := start(t, d.Command(t, "bash", "-c", "exec "+line))
	if first := p.awaitLine(); inBackground {
		d.listening = fixedAddress.FindString(first)
		return p.wait
	}
	_ = p.Process.Signal(os.Interrupt) // if it has ended, its status says why
	result := p.wait()
	return func() gametest.Result { return result }
}

// process is a command that is under way.
type process struct {
	*exec.Cmd
	pipe           *bufio.Reader
	stdout, stderr strings.Builder
}

func start(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{Cmd: cmd}
	cmd.Stderr = &p.stderr
	pipe, err := cmd.StdoutPipe()
	gametest.Must(t, err)
	gametest.Must(t, cmd.Start())
	p.pipe = bufio.NewReader(io.TeeReader(pipe, &p.stdout))
	return p
}

// awaitLine returns the next line of stdout, or "" if there is none.
func (p *process) awaitLine() string {
	line, _ := p.pipe.ReadString('\n')
	return line
}

func (p *process) wait() gametest.Result {
	_, _ = io.Copy(io.Discard, p.pipe) // into p.stdout
	_ = p.Wait()                       // the Result has the status
	return gametest.Result{Args: p.Args, Stdout: p.stdout.String(), Stderr: p.stderr.String(), Status: p.ProcessState.ExitCode()}
}
