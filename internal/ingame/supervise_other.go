//go:build !linux && !windows

package ingame

func becomeSupervisor() error { return nil }
