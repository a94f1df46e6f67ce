/* At exit, finds the blocks that no pointer leads to. LeakSanitizer would need ptrace for that. */

#include "watcher.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* Walking the stack is slow, so only the first blocks of each size remember their callers. */
enum { SIZES = 1024, TRACED_OF_EACH_SIZE = 200 };

struct block {
    uintptr_t start;
    size_t size;
    /* Its place in `traces`, from 1. */
    uint32_t trace;
    uint32_t is_reached;
};

extern void *__libc_stack_end;
extern int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                                     void (*)(const volatile void *)) __attribute__((weak));

/* A table with open addressing until the program ends, and then a sorted list. */
static struct block *blocks;
static size_t capacity, count;
static struct calls *traces;
static uint32_t trace_count;
static unsigned char traced[SIZES];
static int is_watching;
static char lock;
static __thread int is_tracing __attribute__((tls_model("initial-exec")));
static struct block **waiting;
static size_t waiting_count;

static void *pages(size_t size) {
    void *found = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (found == MAP_FAILED) is_watching = 0;
    return found;
}

static size_t home_of(uintptr_t start) { return (start >> 4) * 0x9E3779B97F4A7C15u >> 32 & (capacity - 1); }

static struct block *slot_of(uintptr_t start) {
    size_t at = home_of(start);
    while (blocks[at].start && blocks[at].start != start) at = (at + 1) & (capacity - 1);
    return &blocks[at];
}

static void grow(void) {
    struct block *old = blocks, *larger = pages((capacity ? 2 * capacity : 256) * sizeof *blocks);
    size_t old_capacity = capacity;
    if (!is_watching) return;
    blocks = larger;
    capacity = capacity ? 2 * capacity : 256;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].start) *slot_of(old[i].start) = old[i];
    if (old) munmap(old, old_capacity * sizeof *old);
}

static void on_malloc(const volatile void *start, size_t size) {
    struct calls calls = {0};
    if (!is_watching || !start || is_tracing) return;
    if (traced[size % SIZES] < TRACED_OF_EACH_SIZE) {
        is_tracing = 1;
        find_calls(&calls);
        is_tracing = 0;
    }
    /* Such as a thread's own storage, which the C library keeps for the next one. */
    if (calls.by_the_loader) return;
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) continue;
    if (4 * count >= 3 * capacity) grow();
    if (is_watching) {
        struct block block = {(uintptr_t)start, size, 0, 0}, *slot = slot_of(block.start);
        if (calls.count && traced[size % SIZES] < TRACED_OF_EACH_SIZE) {
            traced[size % SIZES]++;
            traces[block.trace = ++trace_count] = calls;
        }
        count += !slot->start;
        *slot = block;
    }
    __atomic_clear(&lock, __ATOMIC_RELEASE);
}

static void on_free(const volatile void *start) {
    if (!is_watching || !count) return;
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) continue;
    size_t gap = slot_of((uintptr_t)start) - blocks, mask = capacity - 1;
    if (blocks[gap].start) {
        count--;
        /* Later entries move up, so that no search stops short at the gap. */
        for (size_t at = (gap + 1) & mask; blocks[at].start; at = (at + 1) & mask)
            if (((at - home_of(blocks[at].start)) & mask) >= ((at - gap) & mask)) blocks[gap] = blocks[at], gap = at;
        blocks[gap].start = 0;
    }
    __atomic_clear(&lock, __ATOMIC_RELEASE);
}

void watch_for_leaks(void) {
    is_watching = __sanitizer_install_malloc_and_free_hooks != NULL;
    traces = pages((SIZES * TRACED_OF_EACH_SIZE + 1) * sizeof *traces);
    if (is_watching) __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

static int by_start(const void *one, const void *other) {
    uintptr_t first = ((const struct block *)one)->start, second = ((const struct block *)other)->start;
    return (first > second) - (first < second);
}

/* Any word that points into a block keeps it. */
static void scan(uintptr_t from, uintptr_t to) {
    for (from += -from % sizeof from; from + sizeof from <= to; from += sizeof from) {
        uintptr_t word = *(uintptr_t *)from;
        size_t low = 0, high = count;
        if (word < blocks[0].start) continue;
        while (high - low > 1) {
            size_t middle = (low + high) / 2;
            if (blocks[middle].start <= word) low = middle;
            else high = middle;
        }
        struct block *block = &blocks[low];
        if (!block->is_reached && (word == block->start || word - block->start < block->size)) {
            block->is_reached = 1;
            waiting[waiting_count++] = block;
        }
    }
}

static int scan_variables(struct dl_phdr_info *object, size_t size, void *unused) {
    /* A sanitizer's own lists lead to every block. */
    if (strstr(object->dlpi_name, "san.so")) return 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        uintptr_t start = object->dlpi_addr + part->p_vaddr, local = (uintptr_t)object->dlpi_tls_data;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) scan(start, start + part->p_memsz);
        if (part->p_type == PT_TLS && local) scan(local, local + part->p_memsz);
    }
    return 0;
}

__attribute__((destructor)) static void find_leaks(void) {
    struct calls calls;
    struct stat threads;
    size_t bytes = 0, lost = 0, kept = 0;
    uint32_t trace = 0;

    /* The stack of a thread that still runs is out of reach, so nothing could be proven. */
    if (!is_watching || !count || (!stat("/proc/self/task", &threads) && threads.st_nlink > 3)) return;
    waiting = pages(count * sizeof *waiting);
    if (!is_watching) return;
    is_watching = 0;
    /* Once main has returned, only _start is left of the program, and the stack holds stale pointers. */
    find_calls(&calls);
    for (size_t i = 0; i < capacity; i++)
        if (blocks[i].start) blocks[kept++] = blocks[i];
    qsort(blocks, count, sizeof *blocks, by_start);
    if (calls.count != 1) {
        __builtin_unwind_init();
        scan((uintptr_t)&calls, (uintptr_t)__libc_stack_end);
    }
    dl_iterate_phdr(scan_variables, NULL);
    while (waiting_count) {
        struct block *block = waiting[--waiting_count];
        scan(block->start, block->start + block->size);
    }
    for (struct block *block = blocks; block < blocks + count; block++) {
        if (block->is_reached) continue;
        bytes += block->size;
        lost++;
        if (block->trace && (!trace || block->trace < trace)) trace = block->trace;
    }
    if (lost) report("leak", lost, bytes, &traces[trace]);
}
