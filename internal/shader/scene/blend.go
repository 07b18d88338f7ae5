package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/shader/gl"
)

// Blend is how a draw mixes with what is under it.
type Blend struct {
	SourceRGB        Factor    `json:"source_rgb"`
	SourceAlpha      Factor    `json:"source_alpha"`
	DestinationRGB   Factor    `json:"destination_rgb"`
	DestinationAlpha Factor    `json:"destination_alpha"`
	OperationRGB     Operation `json:"operation_rgb"`
	OperationAlpha   Operation `json:"operation_alpha"`
}

// Factor and Operation are numbered as in the engine's graphics driver.
type (
	Factor    uint8
	Operation uint8
)

var (
	factorNames = strings.Fields(`zero one source-color one-minus-source-color source-alpha one-minus-source-alpha
		destination-color one-minus-destination-color destination-alpha one-minus-destination-alpha source-alpha-saturated`)
	factorCodes    = []uint32{0, 1, 0x300, 0x301, 0x302, 0x303, 0x306, 0x307, 0x304, 0x305, 0x308}
	operationNames = strings.Fields("add subtract reverse-subtract min max")
	operationCodes = []uint32{0x8006, 0x800A, 0x800B, 0x8007, 0x8008}
)

// GL returns b in OpenGL's terms; nil for nil.
func (b *Blend) GL() *gl.Blend {
	if b == nil {
		return nil
	}
	return &gl.Blend{
		Factors:    [4]uint32{factorCodes[b.SourceRGB], factorCodes[b.DestinationRGB], factorCodes[b.SourceAlpha], factorCodes[b.DestinationAlpha]},
		Operations: [2]uint32{operationCodes[b.OperationRGB], operationCodes[b.OperationAlpha]},
	}
}

// MarshalText implements encoding.TextMarshaler.
func (f Factor) MarshalText() ([]byte, error) { return nameOf(f, factorNames) }

// MarshalText implements encoding.TextMarshaler.
func (o Operation) MarshalText() ([]byte, error) { return nameOf(o, operationNames) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Factor) UnmarshalText(text []byte) error { return parseName(f, text, factorNames) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (o *Operation) UnmarshalText(text []byte) error { return parseName(o, text, operationNames) }

func nameOf[T Factor | Operation](v T, names []string) ([]byte, error) {
	if int(v) >= len(names) {
		return nil, fmt.Errorf("unknown way of blending %d", v)
	}
	return []byte(names[v]), nil
}

func parseName[T Factor | Operation](v *T, text []byte, names []string) error {
	i := slices.Index(names, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("%q is none of: %s", text, strings.Join(names, ", "))
	}
	*v = T(i)
	return nil
}
