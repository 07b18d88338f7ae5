package viewer

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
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
