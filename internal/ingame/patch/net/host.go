// Package net puts sockets and name look-ups on the tape.
//
//reprise:into net
package net

import (
	"context"
	"io"
	"net"
	"syscall"
	"time"
)

// Stand-ins for the real ones.
type (
	Addr      = net.Addr
	IPAddr    = net.IPAddr
	IPNet     = net.IPNet
	TCPAddr   = net.TCPAddr
	UDPAddr   = net.UDPAddr
	UnixAddr  = net.UnixAddr
	OpError   = net.OpError
	DNSError  = net.DNSError
	AddrError = net.AddrError
	Interface = net.Interface
	SRV       = net.SRV

	Buffers  [][]byte
	TCPConn  struct{ io.ReadWriter }
	Resolver struct {
		unpatchedLookupIPAddr func(context.Context, string, string) ([]IPAddr, error)
		unpatchedLookupPort   func(context.Context, string, string) (int, error)
		unpatchedLookupCNAME  func(context.Context, string) (string, error)
		unpatchedLookupSRV    func(context.Context, string, string, string) (string, []*SRV, error)

		unpatchedLookupHost, unpatchedLookupAddr, unpatchedLookupTXT func(context.Context, string) ([]string, error)
	}
)

func (*Buffers) consume(int64) {}

// ErrClosed stands in for the real one.
var ErrClosed error

type (
	sockaddr interface{ Addr }

	netFD struct {
		pfd            struct{ Sysfd int }
		family, sotype int
		isConnected    bool
		net            string
		laddr, raddr   Addr
		repriseSocket

		unpatchedRead, unpatchedWrite func([]byte) (int, error)
		unpatchedClose                func() error
		unpatchedShutdown             func(int) error
		unpatchedAccept               func() (*netFD, error)

		unpatchedReadFrom                             func([]byte) (int, syscall.Sockaddr, error)
		unpatchedWriteTo                              func([]byte, syscall.Sockaddr) (int, error)
		unpatchedReadFromInet4, unpatchedWriteToInet4 func([]byte, *syscall.SockaddrInet4) (int, error)
		unpatchedReadFromInet6, unpatchedWriteToInet6 func([]byte, *syscall.SockaddrInet6) (int, error)
		unpatchedReadMsgInet4                         func([]byte, []byte, int, *syscall.SockaddrInet4) (int, int, int, error)
		unpatchedReadMsgInet6                         func([]byte, []byte, int, *syscall.SockaddrInet6) (int, int, int, error)
		unpatchedWriteMsg                             func([]byte, []byte, syscall.Sockaddr) (int, int, error)
		unpatchedWriteMsgInet4                        func([]byte, []byte, *syscall.SockaddrInet4) (int, int, error)
		unpatchedWriteMsgInet6                        func([]byte, []byte, *syscall.SockaddrInet6) (int, int, error)

		unpatchedSetDeadline, unpatchedSetReadDeadline, unpatchedSetWriteDeadline func(time.Time) error
	}
	ipStackCapabilities struct {
		ipv4Enabled, ipv6Enabled, ipv4MappedIPv6Enabled bool
		unpatchedProbe                                  func()
	}
)

var (
	errCanceled, errTimeout error
	genericReadFrom         func(*TCPConn, io.Reader) (int64, error)
	genericWriteTo          func(*TCPConn, io.Writer) (int64, error)

	unpatchedSocket             func(context.Context, string, int, int, int, bool, sockaddr, sockaddr, repriseControl) (*netFD, error)
	unpatchedInterfaceTable     func(int) ([]Interface, error)
	unpatchedInterfaceAddrTable func(*Interface) ([]Addr, error)

	unpatchedSetNoDelay, unpatchedSetKeepAlive               func(*netFD, bool) error
	unpatchedSetKeepAliveIdle, unpatchedSetKeepAliveInterval func(*netFD, time.Duration) error

	unpatchedSetReadBuffer, unpatchedSetWriteBuffer, unpatchedSetLinger, unpatchedSetKeepAliveCount func(*netFD, int) error
)
