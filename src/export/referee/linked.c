#include "adapter.c"

/* It is built into the program, with -Wl,--wrap=main. */
#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif
/* Under a name of its own, since C++ libraries disagree on how the real one is declared. */
#define REPLACES(name) __asm__(name)

C_LINKAGE int __real_main(int, char **, char **);

static void finish(int status, void *unused) {
    (void)unused;
#ifdef __cplusplus
    std::cout.flush();
    std::clog.flush();
#endif
    fflush(0);
    report(read_share(STAGES, status & 0xff));
}

/* Before any global of the program's is made, so that it runs after each is destroyed. */
__attribute__((constructor(101))) static void watch_exit(void) { on_exit(finish, 0); }

C_LINKAGE int __wrap_main(int count, char **args) {
    static const char *words[MOST_WORDS + 1];
    read_arguments(count, args);
    words[0] = args[0];
    count = add_words(STAGES, STAGES->words, words, 1);
    enter(STAGES);
    return __real_main(count, (char **)words, environ);
}

#if FILELESS
C_LINKAGE FILE *open_stream(const char *, const char *) REPLACES("fopen");
C_LINKAGE FILE *open_large_stream(const char *, const char *) REPLACES("fopen64");

FILE *open_stream(const char *path, const char *mode) {
    int flags = *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (*mode == 'a' ? O_APPEND : O_TRUNC);
    if (starts(path, "/proc/self/fd/")) return fdopen(atoi(strrchr(path, '/') + 1), mode);
    if (*mode != 'r' && feedback && starts(path, feedback)) {
        int sink = SCORE;
        while (sink < MESSAGE && strcmp(strrchr(path, '/') + 1, SINK_NAMES[sink])) sink++;
        return fdopen(open_sink(sink), "w");
    }
    if (!strcmp(path, "answer") && test->answer) {
        int ends[2];
        must(pipe2(ends, O_NONBLOCK), "a pipe");
        dprintf(ends[1], "%s", test->answer);
        close(ends[1]);
        return fdopen(ends[0], "r");
    }
    if (!strcmp(path, "input") || (!strcmp(path, "input.txt") && input)) path = input;
    else if (!strcmp(path, "user_out")) path = output;
    else if (!strcmp(path, "answer")) path = answer;
    int file = open(path, flags, 0644);
    return file < 0 ? 0 : fdopen(file, *mode == 'r' ? "r" : "w");
}

FILE *open_large_stream(const char *path, const char *mode) { return open_stream(path, mode); }
#endif
