//go:build !js || !storage

package main

func useStorage() string { return "" }
