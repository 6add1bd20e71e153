/* The kernel refuses a new thread while another one executes. */
static void *churner(void *unused) {
    pthread_t id;
    TIMES(100) if (pthread_create(&id, 0, idler, 0) == 0) pthread_join(id, 0);
    return unused;
}

static void *spawner(void *unused) {
    TIMES(100) { if (vfork() == 0) _exit(0); wait(0); }
    return unused;
}

static void *executor(void *unused) { execl(self, "act", "ok", NULL); return unused; }
static void *finisher(void *unused) { nap(20); ok(); return unused; }
static volatile long caught;
static void count(int signal) { caught += signal > 0; }

/* The amount marks the processes. */
static void leave_family(void) {
    int ready[2];
    char byte;
    mark();
    require(pipe(ready) == 0);
    if (in_child()) {
        setsid();
        if (in_child()) signal(SIGTERM, SIG_IGN), thread(sleeper), close(ready[1]), sleeper(0);
        _exit(0);
    }
    if (in_child()) close(ready[1]), sleeper(0), _exit(0);
    close(ready[1]);
    require(read(ready[0], &byte, 1) == 0);
}

ACT(leave_family) { leave_family(); }
ACT(family_spins) { leave_family(); burn(50000); }
ACT(family_sleeps) { leave_family(); fclose(fopen("left-behind", "w")); sleeper(0); }

/* The amount is microseconds, and moves the moment of the race. */
ACT(exit_amid_threads) { TIMES(4) thread(churner); usleep(amount); }
ACT(exit_amid_vforks) { TIMES(4) thread(spawner); usleep(amount); }
ACT(exec_amid_threads) { TIMES(3) thread(churner); usleep(amount); thread(executor); sleeper(0); }
ACT(rival_execs) {
    thread(churner);
    usleep(amount);
    TIMES(3) pthread_create(&(pthread_t){0}, 0, executor, 0);
    sleeper(0);
}
ACT(exit_amid_child_execs) {
    TIMES(3) if (in_child()) close(1), act_rival_execs();
    usleep(amount);
}
ACT(kill_amid_threads) {
    pid_t child = fork();
    if (child == 0) act_exit_amid_threads(), _exit(0);
    usleep(amount / 2);
    kill(child, SIGKILL);
    wait_for_all();
}

/* The amount is a count. */
ACT(threads_in_turn) { TIMES(amount) pthread_join(thread(idler), 0); }
ACT(children_in_turn) { TIMES(amount) { if (in_child()) _exit(0); wait(0); } }
ACT(spawns_in_turn) {
    TIMES(amount) { if (vfork() == 0) execl(self, "act", "quiet", NULL), _exit(1); wait(0); }
}
ACT(children_at_once) { TIMES(amount) if (in_child()) sleeper(0), _exit(0); sleeper(0); }
ACT(leader_leaves) { thread(finisher); syscall(SYS_exit, 0); }
ACT(signal_storm) {
    signal(SIGUSR1, count), signal(SIGTRAP, count);
    TIMES(amount) raise(i % 2 ? SIGUSR1 : SIGTRAP);
    require(caught == amount);
}
ACT(endless_storm) { alarm(50); for (;;) caught = 0, act_signal_storm(); }
ACT(stop_and_continue) {
    pid_t child = fork();
    if (child == 0) churner(0), _exit(7);
    TIMES(amount) kill(child, SIGSTOP), kill(child, SIGCONT);
    int status;
    require(wait(&status) == child && WEXITSTATUS(status) == 7);
}
ACT(leave_stopped_child) {
    pid_t child = fork();
    if (child == 0) sleeper(0), _exit(0);
    kill(child, SIGSTOP);
}
ACT(stop_self) { raise(SIGSTOP); sleeper(0); }
ACT(vfork_sleeps) { if (vfork() == 0) nap(50000), _exit(0); }
ACT(crash) { *(volatile int *)amount = 1; }
ACT(no_core) { struct rlimit core; getrlimit(RLIMIT_CORE, &core); require(core.rlim_max <= 1); }
ACT(default_signals) {
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, 0, &blocked);
    for (int signal = 1; signal < 32; signal++) {
        struct sigaction action;
        sigaction(signal, 0, &action);
        require(action.sa_handler == SIG_DFL && !sigismember(&blocked, signal));
    }
}
