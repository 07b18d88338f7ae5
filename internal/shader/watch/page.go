package watch

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"
)

//go:embed index.html page.js
var assets embed.FS

// Page shows the latest Frame to each browser that has it open.
type Page struct {
	// URL holds a secret, so that other users and other sites cannot read the page.
	URL string

	server  *http.Server
	mu      sync.Mutex
	frame   []byte        // as JSON
	changed chan struct{} // closed when frame is replaced
}

// Serve starts a Page on a port of this machine, or on any free one for 0.
func Serve(port int) (*Page, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page: %w; choose another --port", err)
	}
	root := "/" + rand.Text() + "/"
	p := &Page{URL: "http://" + listener.Addr().String() + root, changed: make(chan struct{})}
	routes := http.NewServeMux()
	routes.Handle("GET "+root, http.StripPrefix(root, http.FileServerFS(assets)))
	routes.HandleFunc("GET "+root+"frames", p.stream)
	p.server = &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = p.server.Serve(listener) }() // it ends only by Close
	return p, nil
}

// Close stops the server.
func (p *Page) Close() error { return p.server.Close() }

// Show sends a Frame to every open page.
func (p *Page) Show(f Frame) {
	data, _ := json.Marshal(f) // it holds only strings and numbers
	p.mu.Lock()
	defer p.mu.Unlock()
	close(p.changed)
	p.frame, p.changed = data, make(chan struct{})
}

func (p *Page) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		p.mu.Lock()
		frame, changed := p.frame, p.changed
		p.mu.Unlock()
		if frame != nil {
			fmt.Fprintf(w, "data: %s\n\n", frame)
		}
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
