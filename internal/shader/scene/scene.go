// Package scene reads and writes the JSON file that describes one draw.
package scene

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/source"
)

// The limits on a scene, which docs/shaders.md repeats.
const (
	MaxSide        = 4096
	MaxTextureSide = 16384
	MaxTexels      = 64 << 20 // in one texture
	MaxSceneBytes  = 64 << 20
	MaxSourceBytes = 4 << 20
	MaxImages      = 4
)

// VertexWidth is how many numbers a Kage vertex has: DstX, DstY, SrcX, SrcY,
// four of colour and four custom ones.
const VertexWidth = 12

// defaultSide is the size of a Kage file that is opened without a scene.
const defaultSide = 256

// Scene is one draw. Its file names count from the folder of Path.
type Scene struct {
	Path string `json:"-"`

	Comment  string `json:"comment,omitempty"`
	Vertex   string `json:"vertex,omitempty"`
	Fragment string `json:"fragment,omitempty"`
	Kage     string `json:"kage,omitempty"`
	Size     Pair   `json:"size"`

	Defines    Defines              `json:"defines,omitempty"`
	Uniforms   map[string]Numbers   `json:"uniforms,omitempty"`
	Attributes map[string][]Numbers `json:"attributes,omitempty"`
	Textures   map[string]string    `json:"textures,omitempty"`

	Images []*Image `json:"images,omitempty"` // nil where a draw has none
	// Origin and TextureSize place a Kage target on the engine's texture.
	Origin      Pair      `json:"origin,omitzero"`
	TextureSize Pair      `json:"texture_size,omitzero"`
	Vertices    []Numbers `json:"vertices,omitempty"` // in the coordinates of the textures

	Indices    Indices `json:"indices,omitempty"`
	Blend      *Blend  `json:"blend,omitempty"`
	Background string  `json:"background,omitempty"`
}

// Load reads a scene file. Any other file than JSON is taken for Kage, to be
// drawn with no uniforms and no images.
func Load(name string) (*Scene, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".kage", ".go":
		return &Scene{Path: name, Kage: filepath.Base(name), Size: Pair{defaultSide, defaultSide}}, nil
	}
	data, err := readFile(name, MaxSceneBytes)
	if err != nil {
		return nil, err
	}
	return parse(name, data)
}

func parse(name string, data []byte) (*Scene, error) {
	s := &Scene{Path: name}
	if err := s.decode(source.Text(data)); err != nil {
		return nil, err
	}
	if err := s.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.Vertex, s.Fragment, s.Kage = clean(s.Vertex), clean(s.Fragment), clean(s.Kage)
	return s, nil
}

func clean(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

func readFile(name string, limit int64) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", name, os.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	return os.ReadFile(name)
}

// Locate returns where a file that the scene names lies.
func (s *Scene) Locate(name string) string {
	if name = filepath.FromSlash(clean(name)); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(s.Path), name)
}

// ReadSource returns the text of a shader that the scene names.
func (s *Scene) ReadSource(name string) (string, error) {
	data, err := readFile(s.Locate(name), MaxSourceBytes)
	return string(source.Text(data)), err
}

// Pictures lists the picture files that the scene names.
func (s *Scene) Pictures() []string {
	names := append(slices.Sorted(maps.Values(s.Textures)), s.Background)
	for _, im := range s.Images {
		if im != nil {
			names = append(names, im.File)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Encode returns the scene's file, with one key on each line.
func (s *Scene) Encode() ([]byte, error) {
	data, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	var lines []string
	dec := json.NewDecoder(bytes.NewReader(data))
	for _, err = dec.Token(); err == nil && dec.More(); {
		key, _ := dec.Token()
		var value json.RawMessage
		if err = dec.Decode(&value); key == "vertices" {
			value = bytes.ReplaceAll(value, []byte("],["), []byte("],\n    ["))
		}
		lines = append(lines, fmt.Sprintf("  %q: %s", key, value))
	}
	return []byte("{\n" + strings.Join(lines, ",\n") + "\n}\n"), err
}

// VertexCount returns how many vertices the scene gives; 0 if it gives none.
func (s *Scene) VertexCount() int {
	for _, rows := range s.Attributes {
		return len(rows)
	}
	return len(s.Vertices)
}

func (s *Scene) validate() error {
	glslKeys := s.Vertex != "" || s.Fragment != "" || len(s.Defines)+len(s.Attributes)+len(s.Textures) > 0
	kageKeys := len(s.Images)+len(s.Vertices) > 0 || s.Origin != Pair{} || s.TextureSize != Pair{}
	switch size := s.Size.Point(); {
	case s.Kage != "" && glslKeys:
		return errors.New(`a Kage scene cannot have "vertex", "fragment", "defines", "attributes" or "textures"; its pictures go in "images"`)
	case s.Kage == "" && (s.Vertex == "" || s.Fragment == ""):
		return errors.New(`a scene needs "vertex" and "fragment", or "kage"`)
	case s.Kage == "" && kageKeys:
		return errors.New(`"images", "vertices", "origin" and "texture_size" are for Kage; GLSL takes "textures" and "attributes"`)
	case size == image.Point{}:
		return errors.New(`a scene needs "size": [width, height]`)
	case size.X < 1 || size.Y < 1 || size.X > MaxSide || size.Y > MaxSide:
		return fmt.Errorf(`"size" is %d×%d, but each side must be from 1 to the limit of %d`, size.X, size.Y, MaxSide)
	case len(s.Images) > MaxImages:
		return fmt.Errorf(`"images" has %d entries, but Kage has %d sources`, len(s.Images), MaxImages)
	case s.Background != "" && s.Blend == nil:
		return errors.New(`"background" needs "blend"`)
	}
	if err := fitsTexture(s.Origin, s.Size, s.TextureSize); err != nil {
		return err
	}
	return s.validateMesh()
}

// fitsTexture checks a place on a texture whose size may be left out.
func fitsTexture(origin, size, texture Pair) error {
	if texture == (Pair{}) {
		texture = Pair{MaxTextureSide, MaxTextureSide}
	}
	for i := range texture {
		if texture[i] > MaxTextureSide || origin[i] < 0 || origin[i] > texture[i]-size[i] {
			return fmt.Errorf(`%d×%d pixels at "origin" %v do not fit a "texture_size" of %v, or that is past the limit of %d`,
				size[0], size[1], origin, texture, MaxTextureSide)
		}
	}
	return nil
}

func (s *Scene) validateMesh() error {
	names := slices.Sorted(maps.Keys(s.Attributes))
	for _, name := range names {
		rows := s.Attributes[name]
		if first := s.Attributes[names[0]]; len(rows) != len(first) {
			return fmt.Errorf("attribute %s has %d rows, but %s has %d; each needs one row for every vertex", name, len(rows), names[0], len(first))
		}
		if len(rows) == 0 || len(rows[0]) == 0 {
			return fmt.Errorf("attribute %s is empty; leave it out if nothing feeds it", name)
		}
		for i, row := range rows {
			if len(row) != len(rows[0]) {
				return fmt.Errorf("attribute %s has %d numbers for vertex %d, but %d for vertex 0", name, len(row), i, len(rows[0]))
			}
		}
	}
	for i, row := range s.Vertices {
		if len(row) != VertexWidth {
			return fmt.Errorf(`"vertices" has %d numbers for vertex %d, but a Kage vertex has %d`, len(row), i, VertexWidth)
		}
	}
	count := s.VertexCount()
	switch {
	case len(s.Indices) == 0 && count%3 != 0:
		return fmt.Errorf(`%d vertices are not a list of triangles; give three for each, or add "indices"`, count)
	case len(s.Indices)%3 != 0:
		return fmt.Errorf(`"indices" has %d entries, but each triangle takes three`, len(s.Indices))
	case len(s.Indices) > 0 && (count > 0 || s.Kage != "") && int(slices.Max(s.Indices)) >= count:
		return fmt.Errorf(`"indices" names vertex %d, but there are %d, counted from 0`, slices.Max(s.Indices), count)
	}
	return nil
}
