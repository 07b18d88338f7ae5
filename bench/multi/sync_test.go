// Package multi_test measures what mark costs a recording. The cost of lockstep is
// measured in its own module.
package multi_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
)

func BenchmarkSyncEntry(b *testing.B) {
	s := gametest.MarkModule(b, "testdata/entries")
	ns, err := strconv.ParseFloat(strings.TrimSpace(s.Run(b, "record", "--headless", ".").Want(b, 0).Stdout), 64)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(ns, "ns/op")
}
