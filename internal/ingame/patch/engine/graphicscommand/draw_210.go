//go:build !ebiten28 && !ebiten29

package graphicscommand

import (
	"image"

	"github.com/reprise/reprise/internal/ingame"
	"github.com/reprise/reprise/internal/ingame/patch/engine/graphicsdriver"
)

// DrawTriangles can be captured.
func (i *Image) DrawTriangles(srcs [4]*Image, vertices []float32, indices []uint32, blend graphicsdriver.Blend,
	dstRegion image.Rectangle, srcRegions [4]image.Rectangle, shader *Shader, uniforms []uint32,
) {
	draw := func() {
		i.unpatchedDrawTriangles(srcs, vertices, indices, blend, dstRegion, srcRegions, shader, uniforms)
	}
	if !ingame.CapturingNow() {
		draw()
		return
	}
	repriseDraw{i, srcs, vertices, indices, blend, dstRegion, srcRegions, shader, uniforms}.run(draw)
}
