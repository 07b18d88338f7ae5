package scene_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/reprise/reprise/internal/shader/scene"
)

func TestCapturedSceneOpensWhole(t *testing.T) {
	s, err := scene.Load("testdata/captured.json")
	if err != nil {
		t.Fatal(err)
	}
	got, encodeErr := s.Encode()
	want, err := os.ReadFile(s.Path)
	if err := errors.Join(encodeErr, err); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %v and\n%s", err, got)
	}
	if b := s.Blend.GL(); b.Factors != [4]uint32{1, 0x303, 0, 0x304} || b.Operations != [2]uint32{0x8006, 0x8008} {
		t.Errorf("blend is %x", *b)
	}
}

func TestSceneAsPeopleWriteIt(t *testing.T) {
	name := filepath.Join(t.TempDir(), "scene.json")
	text := "\ufeff\r\n{\"Vertex\": \".\\\\sub\\\\a.vert\", \"fragment\": \"a.frag\", \"size\": [8.0, 8],\r\n" +
		`"defines": {"A": 1, "B": true, "C": null, "D": 0.50}, "uniforms": {"m": [[1, 2], [3, 4]], "on": true}, "attributes": {"w": [1, 2, 3]}, "indices": [[0.0, 1, 2]]}`
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	got, err := scene.Load(name)
	want := &scene.Scene{
		Path: name, Indices: scene.Indices{0, 1, 2}, Vertex: "sub/a.vert", Fragment: "a.frag", Size: scene.Pair{8, 8}, Defines: scene.Defines{"A": "1", "B": "1", "D": "0.50"},
		Uniforms: map[string]scene.Numbers{"m": {1, 2, 3, 4}, "on": {1}}, Attributes: map[string][]scene.Numbers{"w": {{1}, {2}, {3}}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
