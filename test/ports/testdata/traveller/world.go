package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"time"
)

// useSocket talks to itself over TCP, and returns what no two runs have alike.
func useSocket() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err.Error()
	}
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			fmt.Fprint(conn, "heard ", conn.RemoteAddr())
			conn.Close()
		}
	}()
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return err.Error()
	}
	defer conn.Close()
	heard, err := io.ReadAll(conn)
	return fmt.Sprint(string(heard), " ", err)
}

const childStatus = 3

// beChild leaves a file, by which a test knows that it ran.
func beChild() {
	fmt.Print("child born at ", time.Now().UnixNano(), os.WriteFile("child.txt", nil, 0o644))
	os.Exit(childStatus)
}

func useChild() string {
	self, err := os.Executable()
	if err != nil {
		return err.Error()
	}
	said, err := exec.Command(self, "child").Output()
	var exit *exec.ExitError
	return fmt.Sprint(string(said), " ended ", errors.As(err, &exit) && exit.ExitCode() == childStatus)
}
