/* Finds the blocks that a program can no longer reach when it ends. LeakSanitizer can't run in
 * the sandbox, which already traces the program. This is preloaded beside AddressSanitizer, and
 * does nothing in a program that lacks it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WEAK __attribute__((weak))
WEAK int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                                   void (*)(const volatile void *));
WEAK void __asan_describe_address(void *);
extern WEAK char __libc_single_threaded;

typedef int (*Main)(int, char **, char **);
typedef struct {
    uintptr_t start;
    size_t size;
    /* Odd once the block is freed or reached. */
    size_t order;
} Block;

enum { MOST = 1 << 24 };
/* Every allocation and release in turn, which is settled only when it is full, or at the end. */
static Block *blocks;
static size_t count, turn, *pending, waiting;
static Main own_main;
static char *stack_top;
static int has_returned, gave_up;
static pid_t owner;

static int is_before(const Block *a, const Block *b) {
    return a->start != b->start ? a->start < b->start : a->order < b->order;
}

static void sink(size_t at, size_t end) {
    for (size_t child; (child = 2 * at + 1) < end; at = child) {
        child += child + 1 < end && is_before(&blocks[child], &blocks[child + 1]);
        if (!is_before(&blocks[at], &blocks[child])) return;
        Block held = blocks[at];
        blocks[at] = blocks[child];
        blocks[child] = held;
    }
}

/* Leaves the live blocks, by address. The library's sort would allocate. */
static void settle(void) {
    for (size_t at = count / 2; at-- > 0;) sink(at, count);
    for (size_t end = count; end-- > 1; sink(0, end)) {
        Block held = blocks[0];
        blocks[0] = blocks[end];
        blocks[end] = held;
    }
    size_t kept = 0;
    for (size_t at = 0; at < count; at++) {
        int is_last = at + 1 == count || blocks[at + 1].start != blocks[at].start;
        if (is_last && blocks[at].order % 2 == 0) blocks[kept++] = blocks[at];
    }
    count = kept;
}

static void record(const volatile void *start, size_t size, int is_freed) {
    /* Other threads' stacks can't be searched. */
    gave_up |= !&__libc_single_threaded || !__libc_single_threaded;
    if (!gave_up && count == MOST) {
        settle();
        gave_up = count > MOST / 2;
    }
    if (!gave_up) blocks[count++] = (Block){(uintptr_t)start, size, 2 * turn++ + is_freed};
}

static void on_allocation(const volatile void *start, size_t size) { record(start, size, 0); }
static void on_release(const volatile void *start) { record(start, 0, 1); }

static void search(uintptr_t start, size_t size) {
    const size_t word = sizeof(uintptr_t);
    for (uintptr_t at = (start + word - 1) / word * word; at + word <= start + size; at += word) {
        uintptr_t value = *(const volatile uintptr_t *)at;
        size_t low = 0, high = count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (blocks[middle].start <= value) low = middle + 1;
            else high = middle;
        }
        if (low == 0) continue;
        Block *block = &blocks[low - 1];
        if (block->order % 2 == 0 && (value == block->start || value < block->start + block->size)) {
            block->order++;
            pending[waiting++] = low - 1;
        }
    }
}

static int search_object(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    if (strstr(object->dlpi_name, "asan")) return 0;
    for (int at = 0; at < object->dlpi_phnum; at++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[at];
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            search(object->dlpi_addr + part->p_vaddr, part->p_memsz);
        if (part->p_type == PT_TLS && object->dlpi_tls_data)
            search((uintptr_t)object->dlpi_tls_data, part->p_memsz);
    }
    return 0;
}

/* After the program's own destructors. */
__attribute__((destructor)) static void report_leaks(void) {
    if (!own_main || gave_up || getpid() != owner) return;
    jmp_buf registers;
    setjmp(registers);
    gave_up = 1;
    settle();
    /* After `exit`, the functions that led to it still hold their variables. */
    if (!has_returned) search((uintptr_t)&registers, (size_t)(stack_top - (char *)&registers));
    dl_iterate_phdr(search_object, NULL);
    while (waiting > 0) {
        const Block *block = &blocks[pending[--waiting]];
        search(block->start, block->size);
    }
    const Block *first = NULL;
    size_t bytes = 0;
    for (const Block *block = blocks; block < blocks + count; block++) {
        if (block->order % 2) continue;
        bytes += block->size;
        if (!first || block->order < first->order) first = block;
    }
    if (!first) return;
    dprintf(2, "\nERROR: LeakSanitizer: %zu bytes are never freed\n", bytes);
    __asan_describe_address((void *)first->start);
    _exit(1);
}

static int watched_main(int length, char **words, char **variables) {
    stack_top = __builtin_frame_address(0);
    int status = own_main(length, words, variables);
    has_returned = 1;
    return status;
}

static void *reserve(size_t size) {
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

int __libc_start_main(Main start, int length, char **words, void *a, void *b, void *c, void *d) {
    int (*next)(Main, int, char **, void *, void *, void *, void *) = dlsym(RTLD_NEXT, "__libc_start_main");
    if (__asan_describe_address) {
        blocks = reserve(MOST * sizeof *blocks);
        pending = reserve(MOST * sizeof *pending);
        if (blocks != MAP_FAILED && pending != MAP_FAILED) {
            own_main = start, start = watched_main, owner = getpid();
            __sanitizer_install_malloc_and_free_hooks(on_allocation, on_release);
        }
    }
    return next(start, length, words, a, b, c, d);
}
