/* `judge export` writes its own in place of this example, which lets the linter read the rest. */
#define HOST KATTIS
#define KEEPS_SHARES 1

static const struct stage STAGES[] = {{TESTLIB, CHECKER, 1, 0, 0, 0, "", "{input}\037"}};
static const struct test TESTS[] = {{0, 1, "", ""}, {1, 1, "", ""}};
