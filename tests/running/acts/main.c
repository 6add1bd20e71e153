/* A program that does the act named by its input, then prints "ok". Every act stops by itself. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define TIMES(count) for (long i = 0; i < (count); i++)
#define ACT(name) \
    static void act_##name(void); \
    __attribute__((constructor)) static void add_##name(void) { \
        acts[act_count++] = (struct act){#name, act_##name}; \
    } \
    static void act_##name(void)

static struct act { const char *name; void (*run)(void); } acts[64];
static int act_count;
/* The number after the act's name. */
static long amount;
static const char *self;

static void ok(void) { _exit(write(1, "ok\n", 3) != 3); }
static void require(int holds) { if (!holds) _exit(99); }
static void nap(long ms) { nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, 0); }
static void wait_for_all(void) { while (wait(0) > 0) {} }

static int in_child(void) {
    pid_t child = fork();
    require(child >= 0);
    return child == 0;
}

static pthread_t thread(void *(*body)(void *)) {
    pthread_t id;
    require(pthread_create(&id, 0, body, 0) == 0);
    return id;
}

static void burn(long ms) {
    struct timespec used;
    do {
        for (volatile int spin = 0; spin < 20000; spin++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < ms);
}

static void *burner(void *unused) { burn(amount); return unused; }
static void *sleeper(void *unused) { nap(50000); return unused; }
static void *idler(void *unused) { return unused; }

/* Lets a test find this process and its children from outside. */
static void mark(void) {
    char name[16];
    snprintf(name, sizeof name, "m%ld", amount);
    prctl(PR_SET_NAME, name);
}

int main(int argc, char **argv) {
    char name[64];
    self = argv[0];
    if (argc > 1) return strcmp(argv[1], "ok") ? 0 : (ok(), 0);
    require(scanf("%63s %ld", name, &amount) == 2);
    TIMES(act_count) if (!strcmp(name, acts[i].name)) acts[i].run(), ok();
    return 98;
}

ACT(nothing) {}
