// Starts a command on a poorer machine: `refuse CALL,CALL… COMMAND…` or `disk OPTIONS COMMAND…`.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

static int refuse(char *calls) {
    for (char *call = strtok(calls, ","); call; call = strtok(0, ",")) {
        struct sock_filter code[] = {
            BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, atoi(call), 0, 1),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        };
        struct sock_fprog filter = {4, code};
        if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) return -1;
    }
    return 0;
}

static int set(const char *path, const char *format, int id) {
    FILE *file = fopen(path, "w");
    return !file || fprintf(file, format, id, id) < 0 || fclose(file);
}

// A tmpfs on the folder `disk`, which only the command sees.
static int small_disk(const char *options) {
    int user = geteuid(), group = getegid();
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) || set("/proc/self/setgroups", "deny", 0)
        || set("/proc/self/uid_map", "%d %d 1", user) || set("/proc/self/gid_map", "%d %d 1", group)
        || mount("tmpfs", "disk", "tmpfs", 0, options);
}

int main(int count, char **word) {
    if (count > 3 && !(strcmp(word[1], "disk") ? refuse(word[2]) : small_disk(word[2]))) execv(word[3], word + 3);
    perror("launcher");
    return 99;
}
