package tap

import "time"

// Assert is an assertion that has failed.
func Assert(format string, args []any) {}

// Timeout begins a section that must end within limit.
func Timeout(name string, limit time.Duration) (done func()) { return nothing }

func nothing() {}

// Breadcrumb leaves a note for a crash report.
func Breadcrumb(format string, args []any) {}
