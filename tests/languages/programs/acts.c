#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int depth(int n) {
    volatile int kept = 1;
    return n ? depth(n - 1) + kept : 0;
}

static void fill(size_t bytes) {
    volatile char *block = malloc(bytes);
    for (size_t i = 0; i < bytes; i += 1024) block[i] = 1;
}

int main(void) {
    char act[16];
    int n;
    if (fscanf(fopen("/dev/stdin", "r"), "%15s %d", act, &n) != 2) return 1;
    if (!strcmp(act, "spin")) for (volatile int on = 1; on;) {}
    if (!strcmp(act, "crash")) abort();
    if (!strcmp(act, "hog")) for (int i = 0; i < n; i++) fill(1 << 20);
    if (!strcmp(act, "array")) fill((size_t)n << 20);
    if (!strcmp(act, "deep")) n = depth(n);
    printf("%d\n", n);
}
