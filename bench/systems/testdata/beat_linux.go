package main

import "syscall"

func init() {
	awaitMonitor = func() { _ = syscall.Nanosleep(&syscall.Timespec{Nsec: 14e6}, nil) }
}
