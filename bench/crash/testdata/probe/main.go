// Probe prints when main began and the CPU time that it took to get there, and
// dies at once in one of three ways. It has no engine, whose own start-up would
// drown what is being measured.
package main

import (
	"fmt"
	"os"
	"syscall"
	"time"
	"unsafe"
)

func main() {
	now, cpu := time.Now(), cpuOf(os.Getpid())
	if os.Getenv("REPRISE_OFF") == "" {
		cpu += cpuOf(os.Getppid())
	}
	fmt.Println(now.UnixNano(), cpu)
	switch os.Args[1] {
	case "0":
		panic("out of mana")
	case "1":
		fmt.Println(os.Args[9])
	}
	os.Exit(3)
}

// cpuOf reads a process's CPU clock, in ns. See clock_getcpuclockid(3).
func cpuOf(pid int) int64 {
	var t syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(^pid<<3|2), uintptr(unsafe.Pointer(&t)), 0)
	return t.Nano()
}
