package viewer

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

// policy lets the page run only its own script and reach only its own server, so that
// a string that did get past a template could do nothing.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Serve shows the Viewer on a port of this machine, or on any free one for 0, until ctx
// ends. It tells listening the page's address, which holds a secret.
func (v *Viewer) Serve(ctx context.Context, port int, listening func(address string) error) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fmt.Errorf("cannot serve the page: %w; choose another --port", err)
	}
	defer listener.Close()
	g := &guard{port: listener.Addr().(*net.TCPAddr).Port, token: rand.Text(), next: v.routes()}
	if err := listening(fmt.Sprintf("http://127.0.0.1:%d/%s/", g.port, g.token)); err != nil {
		return err
	}
	server := &http.Server{Handler: g, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// The requests' games are ending, and their files are needed until they have.
	patience, stop := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer stop()
	_ = server.Shutdown(patience)
	return server.Close()
}

// guard lets through the requests of the page itself, less the token in their path.
type guard struct {
	port  int
	token string
	next  http.Handler
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch origin := r.Header.Get("Origin"); {
	case r.Host != fmt.Sprint("127.0.0.1:", g.port) && r.Host != fmt.Sprint("localhost:", g.port):
		http.Error(w, "this page is served only as 127.0.0.1 or localhost, on its own port", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "this page answers no other site", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) != 1:
		http.Error(w, "open the whole address that reprise view printed", http.StatusForbidden)
	case r.URL.Path == "/"+g.token:
		http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
	default:
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		http.StripPrefix("/"+g.token, g.next).ServeHTTP(w, r)
	}
}

func (v *Viewer) routes() http.Handler {
	mux := http.NewServeMux()
	assets, _ := fs.Sub(embedded, "assets") // the name is valid
	mux.Handle("GET /", http.FileServerFS(assets))
	for name, handler := range map[string]http.HandlerFunc{
		"tree": pane("tree", v.tree), "lanes": pane("lanes", v.lanes), "plot": pane("plot", v.plot), "log": pane("log", v.log),
		"findings": pane("findings", v.findings), "why": pane("why", v.why), "find": pane("found", v.find), "source": pane("code", v.source),
		"verdict": pane("findings", v.verdictPane), "differences": pane("differences", v.differences), "entries": pane("entries", v.entries),
		"paired-entries": pane("entries", v.pairedEntries),
		"crash":          pane("crash", v.crash), "draws": pane("draws", v.draws), "shader-check": pane("findings", v.shaderCheck),
		"shader-source": pane("shader-source", v.shaderSource), "shader-picture": pane("shader-picture", v.shaderPicture), "shader-pixel": pane("pixel", v.shaderPixel),

		"subject": data(v.describe), "run": data(v.describeRun), "parting": data(v.parting), "status": data(v.status),
		"cancel": data(func(_ context.Context, q query) (bool, error) { v.work.cancelJob(q.number("job")); return true, nil }),
		"retry":  data(func(context.Context, query) (bool, error) { v.work.retryFailed(); return true, nil }),
	} {
		mux.Handle("POST /api/"+name, handler)
	}
	mux.HandleFunc("GET /api/picture", v.servePicture)
	return mux
}

// query is the arguments of a request.
type query struct{ url.Values }

func queryOf(r *http.Request) query {
	_ = r.ParseForm() // what cannot be read counts as not given
	return query{r.Form}
}

// number returns 0 for what is not one.
func (q query) number(name string) int {
	n, _ := strconv.ParseInt(q.Get(name), 10, 48)
	return int(n)
}

func (q query) tick() timeline.Tick { return timeline.Tick(q.number("tick")) }

// runAt returns nil if there is no such run.
func (v *Viewer) runAt(i int) *run {
	v.mu.Lock()
	defer v.mu.Unlock()
	if i < 0 || i >= len(v.runs) {
		return nil
	}
	return v.runs[i]
}

func (v *Viewer) runOf(q query) (*run, error) {
	if r := v.runAt(q.number("run")); r != nil {
		return r, nil
	}
	return nil, errors.New("there is no such run")
}

func (v *Viewer) tapeOf(q query) (*run, error) {
	r, err := v.runOf(q)
	if err == nil && !r.IsTape() {
		return nil, errors.New("only a tape can be replayed")
	}
	return r, err
}

// pane serves a template. A question that has no answer is no failure of the
// request: the pane then says why.
func pane[T any](template string, answer func(context.Context, query) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		value, err := answer(r.Context(), queryOf(r))
		if err == nil {
			err = liveTemplates().ExecuteTemplate(w, template, value)
		}
		if err != nil {
			_ = liveTemplates().ExecuteTemplate(w, "error", err.Error()) // the browser may have gone
		}
	}
}

// data serves JSON, with an error as pane does.
func data[T any](answer func(context.Context, query) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var reply struct {
			Value T      `json:"value"`
			Error string `json:"error,omitempty"`
		}
		var err error
		if reply.Value, err = answer(r.Context(), queryOf(r)); err != nil {
			reply.Error = err.Error()
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply) // the browser may have gone
	}
}

// servePicture gives the nearest picture at once or, with "exact", waits for the very one.
func (v *Viewer) servePicture(w http.ResponseWriter, req *http.Request) {
	q := queryOf(req)
	var p *picture
	r, err := v.tapeOf(q)
	if err == nil && q.Has("exact") {
		p, err = r.film.exact(req.Context(), wire.Tick(q.tick()))
	} else if err == nil {
		p, err = r.film.nearest(req.Context(), wire.Tick(q.tick()))
	}
	if err != nil {
		w.Header().Set("Picture-Problem", url.PathEscape(fmt.Sprintf("%.2000s", err)))
	}
	if err != nil || p == nil {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if p.exact {
		w.Header().Set("Cache-Control", "private, max-age=3600")
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Picture-Tick", fmt.Sprint(p.drawn))
	w.Header().Set("Picture-Exact", fmt.Sprint(p.exact))
	_, _ = w.Write(p.png) // the browser may have gone
}
