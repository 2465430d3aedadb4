// Times libev on a script from the Go benchmark, so that cgo is not timed.
//
// usage: driver churn|move|expire TIMERS OPERATIONS < script
//
// The script is TIMERS+OPERATIONS delays (int64 nanoseconds), then OPERATIONS
// timer numbers (uint32). The output is nanoseconds an operation.
#include <ev.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static size_t fired;

static void count(struct ev_loop *loop, ev_timer *timer, int events) { fired++; }

static double nanoseconds(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

static void need(int ok, const char *what) {
    if (!ok) {
        fprintf(stderr, "libev driver: %s\n", what);
        exit(1);
    }
}

static void *input(size_t n, size_t size) {
    void *p = calloc(n + 1, size);
    need(p && fread(p, size, n, stdin) == n, "cannot read the script");
    return p;
}

int main(int argc, char **argv) {
    need(argc == 4, "wrong arguments");
    size_t n = strtoul(argv[2], NULL, 10), ops = strtoul(argv[3], NULL, 10);
    int64_t *delays = input(n + ops, sizeof *delays);
    uint32_t *picks = input(ops, sizeof *picks);
    ev_timer *timers = calloc(n, sizeof *timers);
    struct ev_loop *loop = ev_loop_new(0);
    need(timers && loop, "out of memory");

    // libev's clock cannot be moved, so to expire, the deadlines are moved back.
    int expire = strcmp(argv[1], "expire") == 0;
    double back = 0;
    for (size_t i = 0; expire && i < n; i++)
        if (delays[i] * 1e-9 + 1 > back) back = delays[i] * 1e-9 + 1;
    for (size_t i = 0; i < n; i++) {
        ev_timer_init(&timers[i], count, delays[i] * 1e-9 - back, 0);
        ev_timer_start(loop, &timers[i]);
    }

    double start = nanoseconds();
    if (expire) {
        ev_run(loop, EVRUN_NOWAIT);
        need(fired == n, "not every timer fired");
        ops = n;
    } else if (strcmp(argv[1], "churn") == 0) {
        for (size_t i = 0; i < ops; i++) {
            ev_timer *t = &timers[picks[i]];
            ev_timer_stop(loop, t);
            ev_timer_set(t, delays[n + i] * 1e-9, 0);
            ev_timer_start(loop, t);
        }
    } else {
        // ev_timer_again is libev's fastest move: it sifts the timer in place.
        for (size_t i = 0; i < ops; i++) {
            ev_timer *t = &timers[picks[i]];
            t->repeat = delays[n + i] * 1e-9;
            ev_timer_again(loop, t);
        }
    }
    printf("%f\n", (nanoseconds() - start) / ops);
    return 0;
}
