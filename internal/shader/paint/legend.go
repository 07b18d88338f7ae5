package paint

import (
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// entry is a line of a legend: a swatch, which may be nil, and text.
type entry struct {
	swatch func(x, y int) color.NRGBA
	text   string
}

const swatchWidth, lineHeight, margin = 48, 16, 6

func withLegend(picture *image.NRGBA, entries []entry) *image.NRGBA {
	const longest = 100 // letters
	face, size := basicfont.Face7x13, picture.Rect.Size()
	indent := func(e entry) int {
		if e.swatch == nil {
			return margin
		}
		return swatchWidth + 2*margin
	}
	width := size.X
	for _, e := range entries {
		width = max(width, indent(e)+min(len(e.text), longest)*face.Advance+margin)
	}
	out := image.NewNRGBA(image.Rect(0, 0, width, size.Y+len(entries)*lineHeight+2*margin))
	draw.Draw(out, out.Rect, image.NewUniform(color.Gray{236}), image.Point{}, draw.Src)
	draw.Draw(out, picture.Rect, picture, image.Point{}, draw.Over)
	for i, e := range entries {
		top := size.Y + margin + i*lineHeight
		for n := 0; e.swatch != nil && n < swatchWidth*face.Height; n++ {
			x, y := n%swatchWidth, n/swatchWidth
			out.SetNRGBA(margin+x, top+y, e.swatch(x, y))
		}
		pen := font.Drawer{Dst: out, Src: image.Black, Face: face, Dot: fixed.P(indent(e), top+face.Ascent)}
		pen.DrawString(e.text)
	}
	return out
}

// SideBySide puts two pictures of one size in a row, each over its caption.
func SideBySide(pictures [2]*Picture, captions [2]string, zoom int) *image.NRGBA {
	left := withLegend(Zoom(pictures[0].Image(), zoom), []entry{{text: captions[0]}})
	right := withLegend(Zoom(pictures[1].Image(), zoom), []entry{{text: captions[1]}})
	place := right.Rect.Add(image.Pt(left.Rect.Dx()+margin, 0))
	out := image.NewNRGBA(left.Rect.Union(place))
	draw.Draw(out, left.Rect, left, image.Point{}, draw.Src)
	draw.Draw(out, place, right, image.Point{}, draw.Src)
	return out
}
