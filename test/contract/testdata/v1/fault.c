// The program in symbols/: gcc -g -O1 -nostdlib -static -fdebug-prefix-map=$PWD=. -Wl,-N,--build-id=none fault.c
static inline void poke(volatile int *p) { *p = 1; }

void _start(void) { poke((int *)8); }
