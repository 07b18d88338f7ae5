package runtime

import "unsafe"

// repriseDoInit initialises the recorder and what it imports, and starts it,
// before any other package: a game's package need import nothing, and so might
// otherwise come first.
//
//reprise:redirect main doInit
func repriseDoInit(tasks []*initTask) {
	repriseSignalFromReady = RepriseSignal
	for _, t := range tasks {
		// The functions follow the header; a func value points to one of them.
		pc := *(*uintptr)(unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(*t)))
		if RepriseStartsEarly(funcpkgpath(findfunc(pc))) {
			doInit1(t)
		}
	}
	if start := RepriseHooks.Start; start != nil {
		RepriseHooks.Start = nil
		start()
	}
	doInit(tasks)
}

// RepriseStartsEarly reports whether the recorder needs the package. Every
// import of a package for which it holds must be one too.
func RepriseStartsEarly(path string) bool {
	switch path {
	case "bufio", "bytes", "cmp", "container/heap", "encoding/binary", "errors", "fmt", "io", "io/fs", "iter", "maps",
		"math", "math/bits", "os", "path", "reflect", "runtime", "slices", "sort", "strconv", "strings", "sync",
		"sync/atomic", "syscall", "time", "unicode", "unicode/utf8", "unicode/utf16", "unsafe", "structs",
		"syscall/js", "internal/bisect", "internal/bytealg", "internal/cpu", "internal/godebug", "internal/oserror",
		"internal/poll", "internal/reflectlite", "internal/sync", "internal/filepathlite", "internal/testlog",
		"internal/fmtsort":
		return true
	}
	for _, prefix := range [...]string{"debug/reprise/", "internal/runtime/", "internal/syscall/"} {
		if len(path) > len(prefix) && path[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}
