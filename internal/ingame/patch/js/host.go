// Package js puts what a game asks of JavaScript on the tape.
//
//reprise:into syscall/js
package js
