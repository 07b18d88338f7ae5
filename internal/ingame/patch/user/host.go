// Package user records who is playing, which the C library would otherwise tell unseen.
//
//reprise:into os/user
package user

// User stands in for the real one.
type User struct{}

var unpatchedCurrent func() (*User, error)
