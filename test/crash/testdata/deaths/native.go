package main

/*
#include <stdlib.h>

static inline __attribute__((always_inline)) void poke(volatile int *p) {
	*p = 1; // faults in C
}

__attribute__((noinline)) void mix(int *p) {
	poke(p); // calls in C
}
*/
import "C"

func init() {
	deaths["c-fault"] = func(*game) {
		C.mix(nil) // dies: c-fault
	}
	deaths["c-abort"] = func(*game) {
		C.abort() // dies: c-abort
	}
	deaths["c-exit"] = func(*game) { C.exit(3) }
}
