// Rebuilt prints a word of its source, and the files that it embeds.
package main

import (
	"embed"
	"fmt"
	"io/fs"
)

//go:embed assets
var assets embed.FS

var word = "one"

func main() {
	var all []byte
	_ = fs.WalkDir(assets, ".", func(name string, _ fs.DirEntry, _ error) error {
		text, _ := assets.ReadFile(name)
		all = append(all, text...)
		return nil
	})
	fmt.Println(word, string(all))
}
