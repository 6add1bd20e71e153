static char filler[1 << 16];

static void fill(int fd, long bytes) {
    memset(filler, ' ', sizeof filler);
    while (bytes > 0) {
        long written = write(fd, filler, bytes < (long)sizeof filler ? bytes : (long)sizeof filler);
        require(written > 0);
        bytes -= written;
    }
}

ACT(read_all) { while (read(0, filler, sizeof filler) > 0) {} }
ACT(close_input) { close(0); }
ACT(print) { fill(1, amount - 3); }
ACT(print_nothing) { _exit(0); }
ACT(right_then_fail) { _exit(write(1, "ok\n", 3) == 3); }
ACT(complain) { fputs("first words\n", stderr); fill(2, amount); }
ACT(complain_and_fail) { act_complain(); _exit(3); }
ACT(complain_for_ever) { alarm(50); for (;;) act_complain(); }
