//go:build linux || windows

package screen

import "image"

// blueFirst puts the pixels in the order that X and Windows take.
func blueFirst(img *image.RGBA) []byte {
	for i := 0; i < len(img.Pix); i += 4 {
		img.Pix[i], img.Pix[i+2] = img.Pix[i+2], img.Pix[i]
	}
	return img.Pix
}
