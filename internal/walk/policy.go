package walk

import (
	"reflect"
	"strings"
)

const enginePath = "github.com/hajimehoshi/ebiten/v2"

// handlePackages hold engine, audio, font and OS handles: their insides follow
// devices, caches and the garbage collector rather than the game.
var handlePackages = []string{
	"github.com/hajimehoshi/ebiten",
	"github.com/hajimehoshi/bitmapfont",
	"github.com/hajimehoshi/go-mp3",
	"github.com/hajimehoshi/oto",
	"github.com/ebitengine/oto",
	"github.com/ebitengine/purego",
	"github.com/jfreymuth",
	"github.com/go-text",
	"github.com/golang/freetype",
	"github.com/tinne26/etxt",
	"github.com/tinne26/ggfnt",
	"github.com/tinne26/ptxt",
	"github.com/zachomedia/go-bdf",
	"golang.org/x/image/font",
	"golang.org/x/image/vector",
	"golang.org/x/sys",
	"golang.org/x/text",
}

// stdRoots are the first elements of the standard library's import paths. A
// dot cannot tell them apart, since a game's module may be called "snake".
var stdRoots = strings.Fields(`archive bufio bytes compress container context crypto database debug
	embed encoding errors expvar flag fmt go hash html image index internal io iter log math mime net os
	path plugin reflect regexp runtime sort strconv strings sync syscall testing text time unicode unique
	vendor weak`)

// dataPackages and dataTypes are the parts of the standard library whose
// structs hold a game's data; the others are handles.
var (
	dataPackages = []string{"container", "image", "math", "sort", "sync/atomic"}
	dataTypes    = []string{"bytes.Buffer", "strings.Builder", "net/netip.Addr", "net/netip.AddrPort", "net/netip.uint128"}
)

func under(path string, roots []string) bool {
	for _, root := range roots {
		if rest, ok := strings.CutPrefix(path, root); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	return false
}

// IsLibrary reports whether t is declared by the standard library, the engine,
// or an audio or font package, rather than by the game.
func IsLibrary(t reflect.Type) bool {
	path := t.PkgPath()
	return under(path, stdRoots) || under(path, handlePackages) && !strings.HasPrefix(path, enginePath+"/examples/")
}

// isHandle reports whether values of the struct type t are left out of the state.
func isHandle(t reflect.Type) bool {
	path := t.PkgPath()
	switch {
	case !IsLibrary(t), under(path, dataPackages), under(path+"."+t.Name(), dataTypes):
		return false
	case path == enginePath || path == enginePath+"/colorm":
		return !isNumbers(t) // GeoM, ColorScale and Vertex are data
	}
	return true
}

func isNumbers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isNumbers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !isNumbers(t.Field(i).Type) {
				return false
			}
		}
		return true
	}
	return isScalar(t.Kind())
}

// isScalar leaves out uintptr, which holds addresses.
func isScalar(k reflect.Kind) bool {
	return k >= reflect.Bool && k <= reflect.Complex128 && k != reflect.Uintptr
}
