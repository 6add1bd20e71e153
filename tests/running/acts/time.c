/* The amount is milliseconds of CPU time for each worker. */
static void threads_burn(void) {
    pthread_t ids[3];
    TIMES(3) ids[i] = thread(burner);
    TIMES(3) pthread_join(ids[i], 0);
}

static void children_burn(void) { TIMES(3) if (in_child()) burn(amount), _exit(0); }

/* Returns when all that `start` made has ended, with no `wait`. */
static void outlast(void (*start)(void)) {
    int ends[2];
    char byte;
    require(pipe(ends) == 0);
    start();
    close(ends[1]);
    require(read(ends[0], &byte, 1) == 0);
}

/* The pause lets polling see their last moments. */
static void lingerers_burn(void) { TIMES(3) if (in_child()) burn(amount), nap(300), _exit(0); }
static void orphans_burn(void) { if (in_child()) setsid(), children_burn(), _exit(0); }

ACT(alone) { burn(3 * amount); }
ACT(threads) { threads_burn(); }
ACT(waited) { children_burn(); wait_for_all(); }
ACT(unwaited) { outlast(children_burn); }
ACT(orphans) { outlast(orphans_burn); }
ACT(ignored) { signal(SIGCHLD, SIG_IGN); outlast(lingerers_burn); }
ACT(brief_ignored) {
    signal(SIGCHLD, SIG_IGN);
    TIMES(3 * amount / 2) { if (in_child()) burn(2), _exit(0); wait(0); }
}
ACT(then_crash) { burn(3 * amount); abort(); }
ACT(sleep) { nap(50000); }
ACT(blocked) { int ends[2]; alarm(50); require(pipe(ends) == 0 && read(ends[0], ends, 1)); }

/* Threads that wait for one another's core, and then for ever. */
static void *crowd_member(void *start) {
    pthread_barrier_wait(start);
    while (clock() < amount * 1000) sched_yield();
    return sleeper(0);
}

ACT(crowd_then_sleep) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, MIB);
    static pthread_barrier_t start;
    pthread_barrier_init(&start, 0, 100);
    TIMES(100) pthread_create(&(pthread_t){0}, &small, crowd_member, &start);
    nap(50000);
}
