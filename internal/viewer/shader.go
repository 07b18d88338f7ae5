package viewer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/shader/capture"
	"github.com/reprise/reprise/internal/shader/scene"
	"github.com/reprise/reprise/internal/source"
)

// canvasSide is the size up to which a small scene is enlarged.
const canvasSide = 480

// sceneFile is a scene that the user named, or a draw that was captured from a tape.
type sceneFile struct {
	ID   int
	Name string
	// Draw and Run say where a captured one is from.
	Draw *capture.Scene
	Run  int
}

func (v *Viewer) addScene(s *sceneFile) {
	v.mu.Lock()
	defer v.mu.Unlock()
	s.ID, v.scenes = len(v.scenes), append(v.scenes, s)
}

func (v *Viewer) sceneOf(q query) (*sceneFile, *scene.Scene, error) {
	v.mu.Lock()
	scenes := v.scenes
	v.mu.Unlock()
	i := q.number("scene")
	if i < 0 || i >= len(scenes) {
		return nil, nil, errors.New("there is no such scene; click the frame's pixel again")
	}
	s, err := new(shader.Debugger).Load(scenes[i].Name)
	return scenes[i], s, err
}

// sceneStamp changes whenever one of a scene's files is saved.
func (v *Viewer) sceneStamp(q query) (stamp string) {
	file, s, err := v.sceneOf(q)
	if file == nil {
		return ""
	}
	names := []string{file.Name}
	if err == nil {
		names = shader.Sources(s)
	}
	var sum int64
	for _, name := range names {
		if info, err := os.Stat(name); err == nil {
			sum = sum*31 + info.ModTime().UnixNano() + info.Size()
		}
	}
	return fmt.Sprint(sum)
}

// shaderTexts returns a scene's shaders and includes, by the names that findings use.
func shaderTexts(s *scene.Scene) (names []string, texts map[string][]byte) {
	texts = map[string][]byte{}
	for _, path := range shader.Sources(s) {
		isPicture := slices.ContainsFunc(s.Pictures(), func(name string) bool { return s.Locate(name) == path })
		name, err := filepath.Rel(filepath.Dir(s.Path), path)
		if err != nil {
			name = path
		}
		if info, err := os.Stat(path); err != nil || isPicture || path == s.Path && filepath.Ext(path) != ".kage" ||
			!info.Mode().IsRegular() || info.Size() > scene.MaxSourceBytes || texts[name] != nil {
			continue
		}
		if text, err := os.ReadFile(path); err == nil {
			names, texts[name] = append(names, name), source.Text(text)
		}
	}
	if i := slices.Index(names, filepath.Clean(s.Fragment)); i > 0 {
		names = slices.Insert(slices.Delete(names, i, i+1), 0, filepath.Clean(s.Fragment))
	}
	return names, texts
}

func languageOf(s *scene.Scene) language {
	if s.Kage != "" {
		return likeGo
	}
	return likeC
}

type shaderSourcePane struct {
	Scene *sceneFile
	Files []code
}

func (v *Viewer) shaderSource(_ context.Context, q query) (*shaderSourcePane, error) {
	file, s, err := v.sceneOf(q)
	if err != nil {
		return nil, err
	}
	pane := &shaderSourcePane{Scene: file}
	names, texts := shaderTexts(s)
	for _, name := range names {
		// A shader captured from a Go string is padded, to keep that file's line numbers.
		text := strings.TrimLeft(string(texts[name]), "\n")
		pane.Files = append(pane.Files, code{File: name, Lines: highlight(languageOf(s), text, 1+len(texts[name])-len(text))})
	}
	return pane, nil
}

type shaderPicturePane struct {
	PNG  []byte
	Size scene.Pair
	Zoom int
	Name string // of what is painted; "" for the shader's own colour
}

// probed returns the operands that name the variable of a query, if it has one.
func probed(q query) []string {
	if q.Get("name") == "" {
		return nil
	}
	return []string{fmt.Sprintf("%s:%d", q.Get("file"), q.number("line")), q.Get("name")}
}

func (v *Viewer) shaderPicture(ctx context.Context, q query) (*shaderPicturePane, error) {
	file, s, err := v.sceneOf(q)
	if err != nil {
		return nil, err
	}
	out, err := os.CreateTemp(v.scratch, "*.png")
	if err != nil {
		return nil, err
	}
	out.Close()
	defer os.Remove(out.Name())
	pane := &shaderPicturePane{Size: s.Size, Zoom: max(canvasSide/max(s.Size[0], s.Size[1], 1), 1), Name: q.Get("name")}
	command := []string{"shader", "render", "--output=" + out.Name(), fmt.Sprint("--zoom=", pane.Zoom)}
	if pane.Name != "" {
		command[1] = "probe"
	}
	return track(ctx, v.work, "drawing the scene", 0, func(ctx context.Context, _ progress) (*shaderPicturePane, error) {
		if _, err = ask[report](ctx, v, command, append([]string{file.Name}, probed(q)...)...); err == nil {
			pane.PNG, err = os.ReadFile(out.Name())
		}
		return pane, err
	})
}

// pixelPane is every value that was computed for a pixel.
type pixelPane struct {
	report
	Trace  []shader.Step
	Probes []shader.Reading
	X, Y   int
}

func (v *Viewer) shaderPixel(ctx context.Context, q query) (*pixelPane, error) {
	file, _, err := v.sceneOf(q)
	if err != nil {
		return nil, err
	}
	x, y := q.number("x"), q.number("y")
	pane, err := track(ctx, v.work, "tracing the pixel", 0, func(ctx context.Context, _ progress) (*pixelPane, error) {
		return ask[pixelPane](ctx, v, []string{"shader", "probe", "--trace", fmt.Sprintf("--pixel=%d,%d", x, y)}, append([]string{file.Name}, probed(q)...)...)
	})
	if err != nil {
		return nil, err
	}
	pane.X, pane.Y = x, y
	if i := slices.IndexFunc(pane.Trace, func(s shader.Step) bool { return s.Vertex == nil }); i > 0 {
		pane.Trace = slices.Concat(pane.Trace[i:], pane.Trace[:i]) // the fragment before its vertices
	}
	return pane, nil
}

func (v *Viewer) shaderCheck(ctx context.Context, q query) (*findingsPane, error) {
	file, _, err := v.sceneOf(q)
	if err != nil {
		return nil, err
	}
	found, err := track(ctx, v.work, "checking the shader", 0, func(ctx context.Context, _ progress) (*report, error) {
		return ask[report](ctx, v, []string{"shader", "check"}, file.Name)
	})
	if err != nil {
		return nil, err
	}
	pane := newFindingsPane(*found, nil)
	for i := range pane.Cards {
		pane.Cards[i].Stack.Frames, pane.Cards[i].InShader = nil, true
	}
	return pane, nil
}

// drawsPane is the draws with the game's own shaders that made a pixel of a frame.
type drawsPane struct {
	report
	Draws []drawn
	X, Y  int
}

type drawn struct {
	*sceneFile
	Code *code
}

func (v *Viewer) draws(ctx context.Context, q query) (*drawsPane, error) {
	r, err := v.tapeOf(q)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(v.scratch, "")
	if err != nil {
		return nil, err
	}
	pane := &drawsPane{X: q.number("x"), Y: q.number("y")}
	command := []string{"shader", "capture", fmt.Sprint("--at=", max(q.tick(), 1)), fmt.Sprintf("--pixel=%d,%d", pane.X, pane.Y), "--output=" + dir}
	captured, err := track(ctx, v.work, "capturing the frame's draws", 0, func(ctx context.Context, _ progress) (*capturedDraws, error) {
		return ask[capturedDraws](ctx, v, command, r.Name)
	})
	if err != nil {
		return nil, err
	}
	pane.Notes = captured.Notes
	for _, draw := range slices.Backward(captured.Scenes) { // the topmost first
		file := &sceneFile{Name: draw.Scene, Draw: &draw, Run: r.ID}
		v.addScene(file)
		pane.Draws = append(pane.Draws, drawn{file, v.codeAt(ctx, r, draw.File, draw.Line)})
	}
	return pane, nil
}

type capturedDraws struct {
	report
	Scenes []capture.Scene
}
