#include "adapter.c"

/* It starts the programs, one after the other, for as long as they accept. */
static double run(const struct stage *stage) {
    static const char *words[MOST_WORDS + 1];
    int status, child = must(fork(), "fork");
    if (child == 0) {
        add_words(stage, stage->words, words, 0);
        must(chdir(here), here);
        enter(stage);
        if (words[0]) execvp(words[0], (char **)words);
        perror(words[0]);
        _exit(70);
    }
    must(waitpid(child, &status, 0), "waitpid");
    return read_share(stage, WIFEXITED(status) ? WEXITSTATUS(status) : 70);
}

int main(int count, char **args) {
    read_arguments(count, args);
    const char *self = absolute(args[0]);
    here = strndup(self, (size_t)(strrchr(self, '/') - self));
    double share = run(STAGES);
    for (size_t next = 1; next < COUNT(STAGES) && share == 1; next++) {
        if (TALKS && next == 1) close(from_program), close(to_program), close(1), open("/dev/null", O_WRONLY);
        share = run(STAGES + next);
    }
    report(share);
}
