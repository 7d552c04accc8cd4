/* Preloaded into headcount, this prints the CPU time that is spent outside parallel sections.
 *
 * A section lasts from when the main thread starts a worker until it has joined the last one. The
 * line on standard error has three times in seconds: before the first section, between and after
 * sections, and that of the whole process.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double start_up, serial, section_end;
/* The first thread only waits for signals, and is never joined. */
static int workers = -1;

static double seconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double since_last_section(void) {
    return seconds(CLOCK_THREAD_CPUTIME_ID) - section_end;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    if (gettid() == getpid() && workers++ == 0) {
        *(section_end == 0 ? &start_up : &serial) += since_last_section();
    }
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    return create(thread, attributes, run, argument);
}

int pthread_join(pthread_t thread, void **result) {
    __typeof__(pthread_join) *join = dlsym(RTLD_NEXT, "pthread_join");
    int status = join(thread, result);
    if (gettid() == getpid() && --workers == 0) {
        section_end = seconds(CLOCK_THREAD_CPUTIME_ID);
    }
    return status;
}

__attribute__((destructor)) static void report(void) {
    serial += since_last_section();
    fprintf(stderr, "%f %f %f\n", start_up, serial, seconds(CLOCK_PROCESS_CPUTIME_ID));
}
