/* Runs the batch of f, which has two inputs and one result, on many threads at once.
   Each has points of its own, and checks them against single calls. */
#include <pthread.h>
#include <stdlib.h>

void f(const double *in, double *out);
void f_batch(const double *const *in, double *const *out, size_t n);

enum { threads = 6, rounds = 20, points = 32 };

static void *work(void *number) {
	double x[points], y[points], want[points], got[points];
	for (int i = 0; i < points; i++) {
		double in[] = {x[i] = 1000*(size_t)number + i, y[i] = i};
		f(in, &want[i]);
	}
	for (int round = 0; round < rounds; round++) {
		f_batch((const double *[]){x, y}, (double *[]){got}, points);
		for (int i = 0; i < points; i++)
			if (got[i] != want[i]) abort();
	}
	return NULL;
}

int main(void) {
	pthread_t ids[threads];
	for (size_t i = 0; i < threads; i++)
		if (pthread_create(&ids[i], NULL, work, (void *)i)) return 1;
	for (size_t i = 0; i < threads; i++)
		if (pthread_join(ids[i], NULL)) return 1;
}
