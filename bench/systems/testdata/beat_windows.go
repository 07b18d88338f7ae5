package main

import "syscall"

func init() {
	sleep := syscall.NewLazyDLL("kernel32.dll").NewProc("Sleep")
	awaitMonitor = func() { _, _, _ = sleep.Call(14) }
}
