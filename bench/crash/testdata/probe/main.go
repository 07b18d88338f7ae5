// Probe prints when main began, and dies at once in one of three ways.
package main

import (
	"fmt"
	"os"
	"time"

	_ "github.com/hajimehoshi/ebiten/v2"
)

func main() {
	fmt.Println(time.Now().UnixNano())
	switch os.Args[1] {
	case "0":
		panic("out of mana")
	case "1":
		fmt.Println(os.Args[9])
	}
	os.Exit(3)
}
