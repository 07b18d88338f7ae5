//go:build !linux

package ingame

func becomeSupervisor() error { return nil }
