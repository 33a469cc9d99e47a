/* loader IMAGE CALL BATCH maps an image with two inputs and one result, and prints what
   its call and its batch compute. With MS_ABI it speaks to the image as Windows would. */
#include <fcntl.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef MS_ABI
#define ABI __attribute__((ms_abi))
#else
#define ABI
#endif

static int blocks, allocations;
static ABI void *allocate(size_t size) { blocks++, allocations++; return malloc(size); }
static ABI void release(void *block) { blocks--, free(block); }

typedef ABI void Call(const double *, double *);
typedef ABI void Batch(const double *const *, double *const *, size_t, size_t, size_t);

static volatile double seed = 1;

int main(int argc, char **argv) {
    int file = open(argv[1], O_RDONLY);
    size_t size = lseek(file, 0, SEEK_END);
    char *image = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *imports[] = {allocate, release};
    if (pread(file, image, size, 0) != size) return 1;
    memcpy(image, imports, sizeof imports);
    if (mprotect(image, size, PROT_READ | PROT_EXEC)) return 1;
    Call *call = (Call *)(image + atoi(argv[2]));
    Batch *batch = (Batch *)(image + atoi(argv[3]));

    double point[] = {3, 0.1}, x[] = {1, 2, 3, 4}, y[] = {0.1, 0.1, 0.1, 0.1}, z[4] = {0}, result;
    const double *in[] = {x, y};
    double *out[] = {z};
    double kept = seed * 7, alsoKept = seed * 9; /* in registers that a call must preserve */
    feclearexcept(FE_ALL_EXCEPT);
    call(point, &result);
    batch(in, out, 1, 3, 4);
    int flags = fetestexcept(FE_ALL_EXCEPT);
    printf("%.1f; %.1f %.1f %.1f %.1f; ", result, z[0], z[1], z[2], z[3]);
    printf("kept %g, flags %d, leaked %d, heap %d", kept + alsoKept, flags, blocks, allocations > 0);
}
