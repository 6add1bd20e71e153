// Reads "MODE WORD…", tries that one thing, and says "ok" or "error N" on standard error.
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

#define MIB (1 << 20)
#define MODE(name) if (!strcmp(mode, name))

static char *self, block[MIB];

static long say(const char *text) { fputs(text, stderr), exit(0); }
static long with(int fd, long (*use)(int)) { return fd < 0 ? fd : use(fd); }
static long get(int fd) { return read(fd, block, 1); }
static long put(int fd) { return write(fd, "!", 1); }
static long change_mode(int fd) { return fchmod(fd, 0777); }
static long lock(void) { return flock(open(self, O_RDONLY), LOCK_EX | LOCK_NB); }
// For sampling to see it. One that should be stopped waits for that.
static long linger(int until_stopped) { return until_stopped ? sleep(30) : usleep(50000); }

static long reach(int family, int kind, void *address, socklen_t size) {
    int fd = socket(family, kind, 0);
    return fd < 0 || connect(fd, address, size) ? -1 : put(fd);
}

static long network(const char *mode, const char *where) {
    struct sockaddr_in loopback = {AF_INET, htons(atoi(where)), {htonl(INADDR_LOOPBACK)}};
    MODE("tcp") return reach(AF_INET, SOCK_STREAM, &loopback, sizeof loopback);
    MODE("udp") return reach(AF_INET, SOCK_DGRAM, &loopback, sizeof loopback);
    struct sockaddr_un local = {AF_UNIX};
    strncpy(local.sun_path, where, sizeof local.sun_path - 1);
    socklen_t size = sizeof local.sun_family + strlen(where);
    if (*where == '@') local.sun_path[0] = 0;
    MODE("unix") return reach(AF_UNIX, SOCK_STREAM, &local, size);
    int pair[2];
    MODE("pair") return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) ?: sendto(*pair, "!", 1, 0, (void *)&local, size);
    return say("no such mode");
}

// A daemon that holds a lock on the program's own file.
static long leave_daemon(void) {
    if (lock()) return -1;
    if (!fork()) setsid(), fork() || sleep(30), _exit(0);
    return 0;
}

static long fill(const char *prefix, int files, int mib, int unlinked, int until_stopped) {
    for (int file = 0; file < files; file++) {
        char name[256];
        snprintf(name, sizeof name, file ? "%s%d" : "%s", prefix, file);
        int fd = creat(name, 0600);
        if (unlinked) unlink(name);
        for (int written = 0; written < mib; written++)
            if (write(fd, block, MIB) < 0) return -1;
    }
    return linger(until_stopped);
}

// Holds memory that is never resident for long.
static long share(int fd, int mib) {
    for (int held = 0; held < mib; held++) {
        char *part = mmap(0, MIB, PROT_READ | PROT_WRITE, MAP_SHARED | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
        if (part == MAP_FAILED) return -1;
        memset(part, 1, MIB), madvise(part, MIB, MADV_DONTNEED);
    }
    return 0;
}

static long attempt(const char *mode, char **word) {
    char *path = word[0];
    long n[6];
    for (int i = 0; i < 6; i++) n[i] = atol(word[i]);

    MODE("read") return with(open(path, O_RDONLY), get);
    MODE("list") return opendir(path) ? 0 : -1;
    MODE("exists") return access(path, F_OK);
    MODE("link") return link(path, word[1]) ?: with(open(word[1], O_RDONLY), get);
    MODE("symlink") return symlink(path, word[1]) ?: with(open(word[1], O_RDONLY), get);
    MODE("append") return with(open(path, O_WRONLY | O_APPEND), put);
    MODE("create") return with(creat(path, 0600), put);
    MODE("unlink") return unlink(path);
    MODE("rename") return rename(path, word[1]);
    MODE("truncate") return truncate(path, 0);
    MODE("open-truncating") return open(path, O_RDONLY | O_TRUNC);
    MODE("chmod") return chmod(path, 0777);
    MODE("fchmod") return with(open(path, O_RDONLY), change_mode);
    MODE("chown") return chown(path, -1, getegid());
    MODE("utimes") return utimensat(AT_FDCWD, path, (struct timespec[]){{1}, {1}}, 0);
    MODE("xattr") return setxattr(path, "user.decoy", "!", 1, 0);
    MODE("variable") return say(getenv(path) ?: "unset");
    MODE("descriptor") return fcntl(n[0], F_GETFD);
    MODE("call") return syscall(n[0], n[1], n[2], n[3], n[4], n[5], 0L);
    MODE("queue") return sigqueue(n[0], n[1], (union sigval){0});
    MODE("signal-self") return raise(SIGWINCH);
    MODE("signal-parent") return kill(getppid(), SIGKILL);
    MODE("daemon") return leave_daemon();
    MODE("daemon-then-lock") return leave_daemon() ?: lock();
    MODE("lock") return lock();
    MODE("fill") return fill(path, n[1], n[2], n[3], n[4]);
    MODE("share") return share(-1, n[0]);
    MODE("share-zero") {
        int fd = open("/dev/zero", O_RDWR);
        return fd < 0 ? fd : share(fd, n[0]);
    }
    MODE("fork") {
        for (int child = 0; child < n[0] && child < 300; child++)
            if (!fork()) sleep(30), _exit(0);
        return linger(n[1]);
    }
    MODE("nest") {
        for (int depth = 0; depth < n[0]; depth++)
            if (mkdir("deep", 0700) || chdir("deep")) return -1;
        return 0;
    }
    MODE("shut") return mkdir("shut", 0) ?: mkdir("blind", 0300) ?: creat("blind/file", 0);
    MODE("count") {
        struct dirent **entries;
        return say(scandir(".", &entries, 0, 0) == 2 ? "empty" : "not empty");
    }
    MODE("capabilities") {
        unsigned header[2] = {0x20080522}, sets[6];
        if (syscall(SYS_capget, header, sets)) return -1;
        for (int i = 0; i < 6; i++)
            if (sets[i]) say("some");
        return say(prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1 ? "none for good" : "none yet");
    }
    MODE("spoil-input") {
        fchmod(0, 0666);
        int again = open("/proc/self/fd/0", O_RDWR);
        for (int fd = 0, round = 0; round < 2; fd = again, round++) {
            if (pwrite(fd, "!", 1, 0) > 0 || !ftruncate(fd, 0)) say("changed");
            if (mmap(0, 1, PROT_WRITE, MAP_SHARED, fd, 0) != MAP_FAILED) say("changed");
        }
        return pread(0, block, 5, 0) < 0 ? -1 : say(block);
    }
#ifdef __x86_64__
    MODE("i386-getpid") {
        long result = 20;
        __asm__ volatile("int $0x80" : "+a"(result) : : "r8", "r9", "r10", "r11");
        return 0;
    }
#endif
    return network(mode, path);
}

int main(int count, char **arguments) {
    static char line[4096], *word[7];
    self = arguments[0];
    if (!fgets(line, sizeof line, stdin)) return 0;
    for (int i = 0; i < 7; i++) word[i] = strtok(i ? 0 : line, "\t\n") ?: "";
    if (attempt(word[0], word + 1) >= 0) say("ok");
    fprintf(stderr, "error %d", errno);
}
