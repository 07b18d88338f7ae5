package main

import (
	"bufio"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

func argument(n int) string { return os.Args[n] }

func once(name string, play func(g *game)) {
	games[name] = func(g *game) {
		g.Last = 3
		g.update = func(tick int) {
			if tick == 2 {
				play(g)
			}
		}
	}
}

func (g *game) noteError(err error) {
	var path *fs.PathError
	var network net.Error
	g.note(err, errors.Is(err, fs.ErrNotExist), os.IsNotExist(err), errors.Is(err, io.EOF), errors.As(err, &path),
		errors.As(err, &network) && network.Timeout(), errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, exec.ErrNotFound))
}

func init() {
	once("arguments", func(g *game) { g.note(os.Args[2:], os.Getenv("LEVEL"), os.ExpandEnv("$PLAYER")) })
	once("machine", func(g *game) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		g.note(runtime.NumCPU(), runtime.GOMAXPROCS(0), runtime.NumGoroutine(), stats.Mallocs, os.Getpid(), must(os.Getwd()), must(os.Hostname()))
	})
	once("stdin", func(g *game) { g.note(must(bufio.NewReader(os.Stdin).ReadString('\n'))) })
	once("files", func(g *game) {
		g.note(string(must(os.ReadFile("level.txt"))), must(os.Stat("level.txt")).ModTime(), must(filepath.Glob("*.txt")))
		f := must(os.Open("level.txt"))
		defer f.Close()
		var rest strings.Builder
		g.note(must(f.Seek(2, io.SeekStart)), must(io.Copy(&rest, f)), rest.String())
		must(0, fs.WalkDir(os.DirFS("."), ".", func(path string, d fs.DirEntry, err error) error {
			g.note(path, d.Type(), must(d.Info()).Size())
			return err
		}))
		_, err := os.Open("missing.txt")
		g.noteError(err)
	})
	once("saves", func(g *game) {
		old, _ := os.ReadFile("save.txt")
		must(0, os.MkdirAll("saves/old", 0o755))
		temp := must(os.CreateTemp("saves", "next"))
		must(fmt.Fprintln(temp, string(old), time.Now()))
		must(0, errors.Join(temp.Sync(), temp.Close(), os.Rename(temp.Name(), "save.txt"), os.Chmod("save.txt", 0o640)))
		log := must(os.OpenFile("log.txt", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644))
		must(log.WriteString("saved\n"))
		must(0, errors.Join(log.Close(), os.RemoveAll("junk")))
		g.note(string(must(os.ReadFile("save.txt"))))
	})
	once("asset", func(g *game) { g.note(must(os.ReadFile("big.bin")), must(os.ReadFile("big.bin"))) })
	once("exec", func(g *game) {
		out, err := exec.Command("sh", "-c", "echo $$; touch ran.txt; exit 3").CombinedOutput()
		var exit *exec.ExitError
		g.note(string(out), err, errors.As(err, &exit) && exit.ExitCode() == 3)
		g.noteError(exec.Command("no-such-program").Run())
	})
	once("meddle", func(*game) {
		workers(1, func(int) {
			_, err := net.Dial("tcp", argument(2))
			fmt.Println("meddled:", err, os.WriteFile("new.txt", nil, 0o644), os.RemoveAll("junk"), os.Rename("junk", "moved"), exec.Command("touch", "ran").Run())
		})
	})
	background("signal", func(j *journal, done func()) {
		got := make(chan os.Signal, 1)
		signal.Notify(got, syscall.SIGUSR1)
		must(0, exec.Command("sh", "-c", "kill -USR1 $PPID").Run())
		go func() {
			defer done()
			j.add([2]any{<-got, time.Now()})
			signal.Stop(got)
		}()
	})
	background("tcp", func(j *journal, done func()) {
		go func() {
			defer done()
			conn := must(net.DialTimeout("tcp", argument(2), time.Minute))
			defer conn.Close()
			lines := bufio.NewReader(conn)
			for i := range 5 {
				must(fmt.Fprintln(conn, i))
				j.add([2]any{conn.LocalAddr().String(), must(lines.ReadString('\n'))})
			}
			must(0, conn.SetReadDeadline(time.Now().Add(time.Millisecond)))
			_, err := lines.ReadString('\n')
			j.add([2]any{err, errors.Is(err, os.ErrDeadlineExceeded)})
		}()
	})
	background("listen", func(j *journal, done func()) {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		go func() {
			conn := must(listener.Accept())
			must(fmt.Fprint(conn, conn.RemoteAddr()))
			must(0, errors.Join(conn.Close(), listener.Close()))
		}()
		go func() {
			defer done()
			j.add(string(must(io.ReadAll(must(net.Dial("tcp", listener.Addr().String()))))))
		}()
	})
	background("udp", func(j *journal, done func()) {
		a, b := must(net.ListenPacket("udp", "127.0.0.1:0")), must(net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
		go func() {
			defer done()
			buf := make([]byte, 64)
			n, from, err := b.ReadFromUDP(buf)
			j.add([3]any{string(buf[:n]), from.String(), err})
		}()
		must(a.WriteTo([]byte("hello"), b.LocalAddr()))
	})
	background("http", func(j *journal, done func()) {
		client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, ForceAttemptHTTP2: true}}
		go func() {
			defer done()
			workers(3, func(int) {
				resp := must(client.Post(argument(2), "text/plain", strings.NewReader("score")))
				defer resp.Body.Close()
				j.add([3]any{resp.Status, resp.Header.Get("X-Now"), string(must(io.ReadAll(resp.Body)))})
			})
		}()
	})
	// WebSocket libraries either take over an HTTP response's body, or dial for themselves.
	background("upgrade", func(j *journal, done func()) {
		go func() {
			defer done()
			request := must(http.NewRequest("GET", argument(2), nil))
			request.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}}
			conn := must(http.DefaultClient.Do(request)).Body.(io.ReadWriteCloser)
			defer conn.Close()
			must(fmt.Fprintln(conn, "hello"))
			j.add(must(bufio.NewReader(conn).ReadString('\n')))
		}()
	})
	background("tls", func(j *journal, done func()) {
		go func() {
			defer done()
			conn := must(tls.Dial("tcp", strings.TrimPrefix(argument(2), "https://"), &tls.Config{InsecureSkipVerify: true}))
			defer conn.Close()
			must(fmt.Fprint(conn, "GET / HTTP/1.0\r\n\r\n"))
			j.add(string(must(io.ReadAll(conn))))
		}()
	})
}
