/* Runs compiled programs on a thread with a small stack. programs.h defines real, and
   PROGRAMS as a list of X(name, inputs, results, points). For each, this reads the inputs'
   arrays, and writes the results' arrays twice: from a batch, and from single calls. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "programs.h"

#ifdef _HAPAX_MS_ABI
#define ABI __attribute__((ms_abi))
#define VECTOR(n) "xmm" #n
#define IN_VECTOR "+x"
#define PRESERVED(Y) Y(6) Y(7) Y(8) Y(9) Y(10) Y(11) Y(12) Y(13) Y(14) Y(15)
#elif defined(__aarch64__)
#define ABI
#define VECTOR(n) "d" #n
#define IN_VECTOR "+w"
#define PRESERVED(Y) Y(8) Y(9) Y(10) Y(11) Y(12) Y(13) Y(14) Y(15)
#else
#define ABI
#define PRESERVED(Y)
#endif

/* The compiler trusts a call to leave these registers alone. */
#define FILL(n) register double kept##n __asm__(VECTOR(n)) = n; __asm__ volatile("" : IN_VECTOR(kept##n));
#define CHECK(n) __asm__ volatile("" : IN_VECTOR(kept##n)); if (kept##n != n) abort();
#define CHECKED(call) { PRESERVED(FILL) call; PRESERVED(CHECK) }

typedef ABI void single_call(const real *, real *);
typedef ABI void batch_call(const real *const *, real *const *, size_t);

static void run(single_call *call, batch_call *batch, size_t inputs, size_t results, size_t points) {
	size_t count = inputs + results;
	real *data = calloc(count*points + 1, sizeof(real)), *point = calloc(count, sizeof(real));
	real **arrays = calloc(count, sizeof(real *));
	for (size_t i = 0; i < count; i++) arrays[i] = data + i*points;
	if (fread(data, sizeof(real), inputs*points, stdin) != inputs*points) abort();
	CHECKED(batch((const real *const *)arrays, arrays + inputs, points));
	fwrite(arrays[inputs], sizeof(real), results*points, stdout);
	for (size_t p = 0; p < points; p++) {
		for (size_t i = 0; i < inputs; i++) point[i] = arrays[i][p];
		CHECKED(call(point, point + inputs));
		for (size_t i = inputs; i < count; i++) arrays[i][p] = point[i];
	}
	fwrite(arrays[inputs], sizeof(real), results*points, stdout);
}

#define X(name, inputs, results, points) single_call name; batch_call name##_batch;
PROGRAMS
#undef X

static void *run_all(void *unused) {
#define X(name, inputs, results, points) run(name, name##_batch, inputs, results, points);
	PROGRAMS
	return unused;
}

int main(void) {
	pthread_attr_t attributes;
	pthread_t thread;
	return pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, 128 << 10) ||
		pthread_create(&thread, &attributes, run_all, NULL) || pthread_join(thread, NULL);
}
