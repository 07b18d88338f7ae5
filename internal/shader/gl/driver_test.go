package gl

import (
	"strings"
	"syscall"
	"testing"
)

func TestCrashIsAMessage(t *testing.T) {
	var d Driver
	defer d.Close()
	if _, err := d.Info(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := d.child.cmd.Process.Signal(syscall.SIGSEGV); err != nil {
		t.Fatal(err)
	}
	p := Program{"void main() { gl_Position = vec4(0.0); }", "void main() {}"}
	var err error
	for err == nil { // until the signal lands
		err = d.Build(t.Context(), p)
	}
	if !strings.Contains(err.Error(), "the OpenGL driver crashed (SIGSEGV") {
		t.Errorf("got %v", err)
	}
	if err := d.Build(t.Context(), p); err != nil {
		t.Errorf("after a crash: %v", err)
	}
}

func TestMissingDriverNamesPackages(t *testing.T) {
	t.Setenv("__EGL_VENDOR_LIBRARY_DIRS", t.TempDir())
	var d Driver
	defer d.Close()
	if _, err := d.Info(t.Context()); err == nil || !strings.Contains(err.Error(), "libgl1-mesa-dri") {
		t.Errorf("got %v", err)
	}
}
