//go:build storage

package main

import (
	"fmt"
	"io"
	"net/http"
	"syscall/js"
)

// useStorage asks the page what only a page can tell.
func useStorage() (said string) {
	storage := js.Global().Get("localStorage")
	storage.Call("setItem", "best", 42)
	random := js.Global().Get("Uint8Array").New(8)
	js.Global().Get("crypto").Call("getRandomValues", random)
	bytes := make([]byte, random.Length())
	js.CopyBytesToGo(bytes, random)
	said = fmt.Sprint(" best ", storage.Call("getItem", "best").String(), " ", storage.Call("getItem", "none").IsNull(), bytes)
	if reply, err := http.Get("index.html"); err == nil {
		page, _ := io.ReadAll(reply.Body)
		said += fmt.Sprintf(" %.9s", page)
	}
	js.FuncOf(func(js.Value, []js.Value) any { return nil }).Release() // is inexact
	defer func() { said += fmt.Sprint(" ", recover()) }()
	js.Global().Get("JSON").Call("parse", "{")
	return said
}
