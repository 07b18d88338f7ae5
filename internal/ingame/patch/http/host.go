// Package http records a client's responses above TLS and connection pooling.
//
//reprise:into net/http
package http

import "net/http"

// Stand-ins for the real ones.
type (
	Request   = http.Request
	Response  = http.Response
	Header    = http.Header
	Transport struct {
		unpatchedRoundTrip func(*Request) (*Response, error)
	}
)

// NoBody stands in for the real one.
var NoBody = http.NoBody
