/* Written by `judge export`. It lets a checker or an interactor that was made for one judge run
 * under another, with its source unchanged. This file is both C and C++. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __cplusplus
#include <iostream>
#endif

/* A program that this is built into may have functions of these names. */
#define read(...) syscall(SYS_read, __VA_ARGS__)
#define write(...) syscall(SYS_write, __VA_ARGS__)
#define open(...) openat(AT_FDCWD, __VA_ARGS__)
#define close(file) syscall(SYS_close, file)
#define dup(file) fcntl(file, F_DUPFD, 0)

enum protocol { TESTLIB, KATTIS, CMS, STATUS, ANY_STATUS, PEG, LEMON, SYZOJ, SHARE, DMOJ };
enum role { CHECKER, INTERACTOR, MANAGER };

/* In a list of words, each word ends with the byte 037. */
struct stage {
    enum protocol protocol;
    enum role role;
    double full_points; /* The testlib points that are full marks, or 0 for the test's own. */
    int whole_points;
    int ignores_scores;
    int unbuffered;
    const char *crash; /* How a line of its standard error starts if it has crashed. */
    const char *words;
};

struct test {
    unsigned long long input_hash;
    double points;
    const char *args;
    const char *checker_args;
    const char *answer; /* For a judge that has no answer files. */
};

#include "settings.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TALKS (STAGES[0].role != CHECKER)
#define MOST_WORDS 1024

static const struct test *test = TESTS;
static const char *input, *output = "/dev/null", *answer = "/dev/null", *feedback;
static const char *here = ".", *scratch;
static double worth;
static int reply = 1, log_file = 2, from_program = -1, to_program = -1;
static char said[1 << 16], printed[1 << 16];

/* What a program writes is kept in files, or in pipes where the judge allows no files. */
enum sink { STDOUT, STDERR, SCORE, MULTIPLIER, MESSAGE, SINKS };
static const char *const SINK_NAMES[] = {"stdout", "stderr", "score.txt", "score_multiplier.txt",
                                         "judgemessage.txt"};
static int pipes[SINKS][2];

static const char *joined(const char *first, const char *second) {
    char *text;
    if (asprintf(&text, "%s%s", first, second) < 0) abort();
    return text;
}

static int starts(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *sink_path(int sink) {
    return joined(sink <= STDERR ? scratch : feedback, SINK_NAMES[sink]);
}

static void leave(int status) {
    static const char *const names[] = {"output", "input", "input.txt", "user_out", "answer", "expected",
                                        "stdout", "stderr", "teammessage.txt", "judgemessage.txt"};
    if (scratch) {
        for (size_t at = 0; at < COUNT(names); at++) unlink(joined(scratch, names[at]));
        rmdir(scratch);
    }
    _exit(status);
}

static void fail(const char *why) {
    dprintf(log_file, "%s\n%s\n", why, said);
    leave(HOST == KATTIS || HOST == CMS ? 1 : 3);
}

static int must(int result, const char *what) {
    if (result < 0) fail(joined("the adapter cannot use ", what));
    return result;
}

static int create(const char *path) {
    return must(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644), path);
}

static int open_sink(int sink) {
    return FILELESS ? dup(pipes[sink][1]) : create(sink_path(sink));
}

/* Empties the sink. Of a long standard error the end is kept, since the verdict comes last. */
static char *take(int sink, char *text, size_t room) {
    int file = FILELESS ? pipes[sink][0] : open(sink_path(sink), O_RDONLY);
    if (sink == STDERR && !FILELESS) lseek(file, 1 - (off_t)room, SEEK_END);
    ssize_t length = file < 0 ? 0 : read(file, text, room - 1);
    text[length > 0 ? length : 0] = 0;
    if (!FILELESS && file >= 0) {
        close(file);
        unlink(sink_path(sink));
    }
    return text + strspn(text, " \t\r\n");
}

static const char *line_starting(const char *text, const char *start) {
    for (const char *line = text; line; line = strchr(line, '\n') ? strchr(line, '\n') + 1 : 0)
        if (starts(line, start)) return line + strlen(start);
    return 0;
}

static double share_of(const struct stage *stage, const char *text, double full) {
    char *end;
    double marks = strtod(text, &end);
    if (end == text || !(marks >= 0 && marks <= full + 1e-6)) fail("the score is out of range");
    if (marks >= full - (full == test->points ? 1e-6 : 0)) return 1;
    if (!stage->whole_points || test->points <= 0) return marks / full;
    return (double)(long long)(test->points * marks / full) / test->points;
}

/* A score in the test's own points. One that is worth none takes any. */
static double share_of_points(const struct stage *stage, const char *text) {
    return test->points > 0 ? share_of(stage, text, test->points) : 1;
}

static double testlib_share(const struct stage *stage, int status) {
    const char *rest = line_starting(said, "partially correct (");
    if (rest && (status == atoi(rest) || status == atoi(rest) + 50))
        return share_of(stage, rest, 100);
    if (status == 0) return 1;
    if (status == 1 || status == 2 || (status == 8 && strstr(said, "unexpected eof"))) return 0;
    if (status != 7) fail("the program reports a failure");
    if ((rest = line_starting(said, "partial ")) && strchr(rest, '/'))
        return share_of(stage, rest, atof(strchr(rest, '/') + 1));
    if (!(rest = strstr(said, "points "))) fail("the program gave no points");
    rest += strlen("points ");
    if (starts(rest, "points_info=")) {
        rest += strlen("points_info=");
        if (stage->ignores_scores && !strchr("0123456789.", *rest)) return 1;
    }
    if (stage->whole_points && atof(rest) > 1) return share_of(stage, rest, 100);
    if (stage->full_points > 0) return share_of(stage, rest, stage->full_points);
    return share_of_points(stage, rest);
}

static double kattis_share(const struct stage *stage, int status) {
    char texts[2][256];
    const char *score = take(SCORE, texts[0], 256), *multiplier = take(MULTIPLIER, texts[1], 256);
    if (status != 42 && status != 43) fail("the program exited with neither 42 nor 43");
    if (status == 43) return 0;
    if (stage->ignores_scores || !(*score || *multiplier)) return 1;
    return *score ? share_of_points(stage, score) : share_of(stage, multiplier, 1);
}

static double peg_share(int status) {
    double points, most;
    int has_share = sscanf(printed, "%lf %lf", &points, &most) == 2 && points > 0 && most > 0;
    return has_share ? points / most : status == 0;
}

/* What a program that has ended gave the output, from 0 to 1. */
static double read_share(const struct stage *stage, int status) {
    static char message[4096];
    take(STDERR, said, sizeof said);
    const char *words = take(STDOUT, printed, sizeof printed);
    if (*take(MESSAGE, message, sizeof message) && (stage->protocol == KATTIS || !*said))
        strcpy(said, message);
    if (!*said && stage->protocol != CMS) strcpy(said, printed);
    if (status == 70 || ((status == 1 || status == 2) && *stage->crash &&
                         line_starting(said, stage->crash)))
        fail("the program crashed");
    if (stage->protocol == TESTLIB) return testlib_share(stage, status);
    if (stage->protocol == KATTIS) return kattis_share(stage, status);
    if (stage->protocol == ANY_STATUS) return status == 0;
    if (stage->protocol == STATUS && status <= 1) return status == 0;
    if (stage->protocol == PEG && status <= 1) return peg_share(status);
    if (status != 0) fail("the program reports a failure");
    if (stage->protocol == LEMON) return share_of_points(stage, take(SCORE, message, 256));
    if (stage->protocol == SHARE) return share_of(stage, *words ? words + 2 : words, 1);
    return share_of(stage, words, stage->protocol == SYZOJ ? 100 : 1);
}

static void report(double share) {
    if (share < 1 && (HOST == KATTIS ? worth <= 0 : !KEEPS_SHARES)) share = 0;
    int is_partial = share > 0 && share < 1;
    if (HOST == KATTIS) {
        if (*said) dprintf(create(sink_path(MESSAGE)), "%s", said);
        if (share > 0 && worth > 0) dprintf(create(sink_path(SCORE)), "%.12f\n", share * worth);
        leave(share > 0 ? 42 : 43);
    }
    /* On one line that starts with our own words, so that no verdict can be quoted into it. */
    for (char *at = said; *at; at++)
        if ((unsigned char)*at < ' ' || (unsigned char)*at > '~') *at = ' ';
    if (HOST == CMS) {
        /* Contestants see the first line, and the program's own may give the answer away. */
        const char *word = is_partial ? "partial" : share > 0 ? "success" : "wrong";
        dprintf(log_file, "translate:%s\nADMIN_MESSAGE: %.500s\n", word, said);
        dprintf(reply, "%.9f\n", share);
        leave(0);
    }
    if (is_partial && HOST == DMOJ) dprintf(log_file, "partial %.0f/1000000000\n", share * 1e9);
    else if (is_partial) dprintf(log_file, "points %.9f\n", share);
    else dprintf(log_file, "%s %.500s\n", share > 0 ? "ok" : "wrong answer", said);
    leave(is_partial ? 7 : share == 0);
}

static const char *absolute(const char *path) {
    return FILELESS || *path == '/' ? path : joined(joined(getcwd(0, 0), "/"), path);
}

static void make_scratch(void) {
    const char *places[] = {feedback, getenv("TMPDIR"), "/tmp", "/dev/shm", "."};
    for (size_t at = 0; at < COUNT(places) && !scratch; at++) {
        char *made = places[at] ? mkdtemp(strdup(joined(places[at], "/adapter-XXXXXX"))) : 0;
        if (made) scratch = joined(absolute(made), "/");
    }
    if (!scratch) fail("the adapter has no folder to write in");
}

static const char *saved_stdin(void) {
    const char *path = joined(scratch, "output");
    int file = create(path);
    for (ssize_t length; (length = read(0, printed, sizeof printed)) > 0;)
        if (write(file, printed, (size_t)length) != length) fail("the disk is full");
    close(file);
    return path;
}

/* Tests differ in what the program is told of them, and this judge does not say which one it is. */
static void find_test(void) {
    unsigned long long hash = 0xcbf29ce484222325;
    int file = must(open(input, O_RDONLY), input);
    for (ssize_t length; (length = read(file, printed, sizeof printed)) > 0;)
        for (ssize_t at = 0; at < length; at++)
            hash = (hash ^ (unsigned char)printed[at]) * 0x100000001b3;
    close(file);
    while (test->input_hash != hash)
        if (++test == TESTS + COUNT(TESTS)) fail("this test is new; export the problem again");
}

static void read_arguments(int count, char **args) {
    signal(SIGPIPE, SIG_IGN);
    if (count < (HOST == CMS && TALKS ? 3 : 4)) fail("the adapter lacks an argument");
    if (HOST == CMS && TALKS) {
        /* In the order in which the other side opens them. */
        to_program = must(open(args[2], O_WRONLY | O_CLOEXEC), args[2]);
        from_program = must(open(args[1], O_RDONLY | O_CLOEXEC), args[1]);
        input = absolute("input.txt");
    } else {
        input = absolute(args[1]);
        answer = absolute(args[HOST == KATTIS || HOST == CMS ? 2 : 3]);
        if (HOST != KATTIS && !TALKS) output = absolute(args[HOST == CMS ? 3 : 2]);
        if (TALKS) from_program = fcntl(0, F_DUPFD_CLOEXEC, 3);
        if (TALKS) to_program = fcntl(1, F_DUPFD_CLOEXEC, 3);
    }
    if (HOST == KATTIS) feedback = joined(absolute(args[3]), "/");
    for (int at = 4; at < count; at++)
        if (starts(args[at], "worth=")) worth = atof(args[at] + strlen("worth="));
    if (!FILELESS) make_scratch();
    if (!feedback) feedback = FILELESS ? "./" : scratch;
    if (HOST == KATTIS && !TALKS) output = saved_stdin();
    if (TALKS && COUNT(STAGES) > 1) output = joined(scratch, "output");
    for (int sink = 0; FILELESS && sink < SINKS; sink++) must(pipe2(pipes[sink], O_NONBLOCK), "a pipe");
    if (COUNT(TESTS) > 1) find_test();
    if (test->answer && FILELESS) answer = "answer";
    if (test->answer && !FILELESS) dprintf(create(answer = joined(scratch, "expected")), "%s", test->answer);
    if (HOST == CMS) reply = fcntl(1, F_DUPFD_CLOEXEC, 3);
    log_file = fcntl(2, F_DUPFD_CLOEXEC, 3);
}

static const char *descriptor_path(int descriptor) {
    char number[16];
    snprintf(number, sizeof number, "%d", dup(descriptor));
    return joined("/proc/self/fd/", number);
}

static int add_words(const struct stage *stage, const char *list, const char **words, int count) {
    for (const char *end; (end = strchr(list, '\037')) && count < MOST_WORDS; list = end + 1) {
        const char *word = strndup(list, (size_t)(end - list));
        char points[32];
        snprintf(points, sizeof points, "%.15g", test->points);
        if (!strcmp(word, "{test}")) {
            count = add_words(stage, stage->role == CHECKER ? test->checker_args : test->args, words, count);
            continue;
        }
        const char *blank = strstr(word, "{here}");
        if (blank) word = joined(joined(strndup(word, (size_t)(blank - word)), here), blank + 6);
        else if (!strcmp(word, "{input}")) word = input;
        else if (!strcmp(word, "{output}")) word = output;
        else if (!strcmp(word, "{answer}")) word = answer;
        else if (!strcmp(word, "{feedback}")) word = feedback;
        else if (!strcmp(word, "{points}")) word = strdup(points);
        else if (!strcmp(word, "{score}")) word = sink_path(SCORE);
        else if (!strcmp(word, "{message}")) word = sink_path(MESSAGE);
        else if (!strcmp(word, "{from}")) word = descriptor_path(from_program);
        else if (!strcmp(word, "{to}")) word = descriptor_path(to_program);
        words[count++] = word;
    }
    words[count] = 0;
    return count;
}

/* Gives this process the streams and the folder that the stage's program expects. */
static void enter(const struct stage *stage) {
    const char *reads = stage->role == MANAGER ? input : stage->protocol == KATTIS ? output : "/dev/null";
    dup2(stage->role == INTERACTOR ? from_program : must(open(reads, O_RDONLY), reads), 0);
    dup2(stage->role == INTERACTOR ? to_program : open_sink(STDOUT), 1);
    dup2(open_sink(STDERR), 2);
    /* The other side must see the end if the program closes its own. */
    if (stage->role != CHECKER) close(from_program), close(to_program);
    if (stage->unbuffered) setvbuf(stdout, 0, _IONBF, 0), setenv("PYTHONUNBUFFERED", "1", 1);
    if (!FILELESS && (stage->protocol == SYZOJ || stage->role == MANAGER)) {
        must(chdir(scratch) | symlink(input, "input") | symlink(input, "input.txt") |
             symlink(output, "user_out") | symlink(answer, "answer"), scratch);
    }
}
