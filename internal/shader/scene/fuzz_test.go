package scene

import (
	"bytes"
	"os"
	"testing"
)

// FuzzScene checks that a scene that opens can be written, and then opens the same.
func FuzzScene(f *testing.F) {
	for _, name := range []string{"testdata/captured.json", "../../../examples/decal/scene.json"} {
		seed, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Add([]byte(`{"Vertex": "a", "fragment": "b", "size": [8.0, 8], "defines": {"A": 1, "B": true, "C": null}, "attributes": {"w": [1, 2, 3]}, "indices": [[0, 1, 2]]}`))
	rewritten := func(data []byte) ([]byte, error) {
		s, err := parse("scene.json", data)
		if err != nil {
			return nil, err
		}
		s.Blend.GL()
		return s.Encode()
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := rewritten(data)
		if err != nil {
			return
		}
		// The first writing rounds numbers to what a shader holds.
		second, err := rewritten(first)
		if third, _ := rewritten(second); err != nil || !bytes.Equal(second, third) {
			t.Errorf("%s opens as %s, %v", first, second, err)
		}
	})
}
