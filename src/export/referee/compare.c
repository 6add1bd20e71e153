/* Written by `judge export`, where a judge has no comparison that agrees with the problem's.
 * It is a testlib checker: compare INPUT OUTPUT ANSWER SETTING... */
#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct text {
    const char *at, *end;
};

static int setting_count;
static char **settings;

static const char *setting(const char *name) {
    size_t length = strlen(name);
    for (int at = 0; at < setting_count; at++)
        if (!strncmp(settings[at], name, length) && strchr("=", settings[at][length]))
            return settings[at] + length + (settings[at][length] == '=');
    return 0;
}

static void verdict(int status, const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(status);
}

static char *with_room(char *bytes, size_t room) {
    if (!(bytes = realloc(bytes, room))) verdict(3, "there is too little memory");
    return bytes;
}

static struct text read_text(const char *path, int ends_lines) {
    FILE *file = fopen(path, "rb");
    if (!file) verdict(3, "a file cannot be read");
    size_t length = 0, room = 4096;
    char *bytes = with_room(0, room);
    for (int byte, last = 0; (byte = getc_unlocked(file)) != EOF; last = byte) {
        if (length + 3 >= room) bytes = with_room(bytes, room *= 2);
        if (!ends_lines || byte != '\n' || last != '\r')
            bytes[length++] = (char)(ends_lines && byte == '\r' ? '\n' : byte);
    }
    if (ends_lines && length && bytes[length - 1] != '\n') bytes[length++] = '\n';
    bytes[length] = 0;
    fclose(file);
    return (struct text){bytes, bytes + length};
}

static int same(struct text left, struct text right, int ignores_case) {
    if (left.end - left.at != right.end - right.at) return 0;
    for (; left.at < left.end; left.at++, right.at++) {
        int one = (unsigned char)*left.at, other = (unsigned char)*right.at;
        if (one != other && !(ignores_case && tolower(one) == tolower(other))) return 0;
    }
    return 1;
}

/* The next run of whitespace, or of anything else. */
static struct text next(struct text *rest, int of_space) {
    const char *start = rest->at;
    while (rest->at < rest->end && !!isspace((unsigned char)*rest->at) == of_space) rest->at++;
    return (struct text){start, rest->at};
}

static struct text trimmed(struct text text) {
    while (text.end > text.at && isspace((unsigned char)text.end[-1])) text.end--;
    return text;
}

static struct text next_line(struct text *rest) {
    const char *start = rest->at, *end = memchr(start, '\n', (size_t)(rest->end - start));
    rest->at = end ? end + 1 : rest->end;
    return trimmed((struct text){start, rest->at});
}

static long breaks(struct text space) {
    long count = 0;
    while (space.at < space.end) count += *space.at++ == '\n';
    return count;
}

static int read_number(struct text token, long double *value) {
    char *end;
    if (token.at + strspn(token.at, "0123456789+-.eE") != token.end) return 0;
    *value = strtold(token.at, &end);
    return end == token.end && end != token.at;
}

static long double size(long double value) { return value < 0 ? -value : value; }

static int is_whole(struct text token) {
    return token.at + strspn(token.at, "0123456789+-") == token.end;
}

static int is_close(struct text got, struct text wanted) {
    const char *absolute = setting("absolute"), *relative = setting("relative");
    long double output, answer;
    if (!(absolute || relative) || !read_number(got, &output) || !read_number(wanted, &answer))
        return 0;
    /* An error that equals the tolerance must pass, however the numbers were rounded. */
    long double rounding = is_whole(got) && is_whole(wanted) ? 0 : 4 * LDBL_EPSILON * size(answer);
    long double error = size(output - answer) * (1 - 4 * LDBL_EPSILON) - rounding;
    return (absolute && error <= strtold(absolute, 0)) ||
           (relative && error <= strtold(relative, 0) * size(answer));
}

static void compare_tokens(struct text output, struct text answer, int ignores_case) {
    int keeps_space = !!setting("same_space"), keeps_lines = !!setting("same_lines");
    int keeps_breaks = !!setting("same_filled_lines");
    for (int is_first = 1;; is_first = 0) {
        struct text gap = next(&output, 1), wanted_gap = next(&answer, 1);
        struct text got = next(&output, 0), wanted = next(&answer, 0);
        if (keeps_space && !same(gap, wanted_gap, 0)) verdict(1, "the whitespace differs");
        if (wanted.at == wanted.end && got.at == got.end) return;
        if (wanted.at == wanted.end) verdict(1, "the output goes on after the answer");
        if (got.at == got.end) verdict(1, "the output is too short");
        if ((keeps_lines && breaks(gap) != breaks(wanted_gap)) ||
            (keeps_breaks && !is_first && !breaks(gap) != !breaks(wanted_gap)))
            verdict(1, "the lines end in other places");
        if (!same(got, wanted, ignores_case) && !is_close(got, wanted)) verdict(1, "a token differs");
    }
}

int main(int count, char **args) {
    if (count < 4) verdict(3, "give the input, the output and the answer");
    setting_count = count - 4;
    settings = args + 4;
    int ignores_case = !!setting("ignore_case");
    struct text output = read_text(args[2], !!setting("ends_lines")), answer = read_text(args[3], 0);
    if (setting("exact")) {
        if (!same(output, answer, ignores_case)) verdict(1, "the bytes differ");
    } else if (setting("lines")) {
        while (output.at < output.end || answer.at < answer.end)
            if (!same(next_line(&output), next_line(&answer), ignores_case)) verdict(1, "a line differs");
    } else {
        compare_tokens(output, answer, ignores_case);
    }
    return 0;
}
