/* The amount is MiB. */
static char *touch(long mib, int sharing) {
    char *block = mmap(0, mib * MIB, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    require(block != MAP_FAILED);
    return memset(block, 1, mib * MIB);
}

static void *toucher(void *unused) { touch(amount / 4, MAP_PRIVATE); return unused; }

/* Four children hold `each` MiB of their own, all at once, for long enough to be counted twice on a busy machine. */
static void hold_together(long each) {
    int ready[2], done[2];
    char byte;
    require(pipe(ready) == 0 && pipe(done) == 0);
    TIMES(4) if (in_child()) {
        if (each) touch(each, MAP_PRIVATE);
        close(ready[1]), close(done[1]);
        _exit(read(done[0], &byte, 1));
    }
    close(ready[1]);
    require(read(ready[0], &byte, 1) == 0);
    nap(1200);
    close(done[1]);
}

static int descend(long kib) {
    volatile char frame[1000];
    frame[0] = frame[999] = 1;
    return kib ? descend(kib - 1) + frame[0] : 0;
}

static void *descender(void *unused) { descend(amount * 1024 / 4); return unused; }
static volatile char big_array[1024 * MIB];

ACT(touch) { touch(amount, MAP_PRIVATE); }
ACT(touch_and_free) { munmap(touch(amount, MAP_PRIVATE), amount * MIB); }
ACT(touch_and_abort) { touch(amount, MAP_PRIVATE); abort(); }
ACT(touch_and_fail) { touch(amount, MAP_PRIVATE); _exit(1); }
ACT(touch_and_exec) { touch(amount, MAP_PRIVATE); execl(self, "act", "ok", NULL); abort(); }
ACT(touch_shared) { touch(amount, MAP_SHARED); }
ACT(touch_in_threads) { TIMES(4) pthread_join(thread(toucher), 0); }
ACT(touch_in_child) { if (in_child()) touch(amount, MAP_PRIVATE), _exit(0); wait_for_all(); }
ACT(touch_together) { hold_together(amount / 4); wait_for_all(); }
ACT(touch_together_unwaited) { hold_together(amount / 4); }
ACT(touch_together_ignored) { signal(SIGCHLD, SIG_IGN); hold_together(amount / 4); wait(0); }
ACT(touch_then_fork) { touch(amount, MAP_PRIVATE); hold_together(0); wait_for_all(); }
ACT(touch_then_vfork) {
    touch(amount, MAP_PRIVATE);
    if (vfork() == 0) nap(200), _exit(0);
}
ACT(reserve) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *block = mmap(0, amount * MIB, PROT_READ | PROT_WRITE, flags, -1, 0);
    require(block != MAP_FAILED);
    block[0] = 1;
}
ACT(static_array) { big_array[0] = big_array[sizeof big_array - 1] = 1; }
ACT(recurse) { descend(amount * 1024); }
ACT(recurse_in_threads) {
    pthread_t ids[4];
    TIMES(4) ids[i] = thread(descender);
    TIMES(4) pthread_join(ids[i], 0);
}
ACT(refused) { fputs("terminate called after throwing 'std::bad_alloc'\n", stderr); abort(); }
