// Package tls records a connection above its encryption, so that no key is on the tape.
//
//reprise:into crypto/tls
package tls

import "context"

// Stand-ins for the real ones.
type (
	Conn struct {
		unpatchedRead, unpatchedWrite       func([]byte) (int, error)
		unpatchedClose, unpatchedCloseWrite func() error
		unpatchedHandshakeContext           func(context.Context) error
		unpatchedConnectionState            func() ConnectionState
		repriseConn
	}
	ConnectionState struct {
		Version, CipherSuite           uint16
		HandshakeComplete              bool
		NegotiatedProtocol, ServerName string
	}
)
