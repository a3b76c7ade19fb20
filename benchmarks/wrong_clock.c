/* For LD_PRELOAD: the wall clock of this process is off by the seconds in the file $CLOCK_ERROR (one int64). */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

#define REAL(name) ({ static __typeof__(name) *real; real ? real : (real = dlsym(RTLD_NEXT, #name)); })

static int64_t none;
static volatile int64_t *error = &none;

__attribute__((constructor)) static void start(void) {
    error = mmap(0, sizeof none, PROT_READ, MAP_SHARED, open(getenv("CLOCK_ERROR"), O_RDONLY | O_CLOEXEC), 0);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    int status = REAL(clock_gettime)(clock, now);
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE) now->tv_sec += *error;
    return status;
}

int gettimeofday(struct timeval *now, void *zone) {
    int status = REAL(gettimeofday)(now, zone);
    now->tv_sec += *error;
    return status;
}

/* The kernel keeps the true time. Deadlines on the monotonic clock are far smaller than a date.
   As with a true jump back, a wait that is under way lasts until the clock reaches its deadline again. */
#define WAIT(call, timed_out) \
    for (;;) { \
        int64_t before = *error, dated = due->tv_sec > 1000000000; \
        struct timespec truly = {due->tv_sec - dated * before, due->tv_nsec}; \
        int status = call; \
        if (!(dated && *error < before && timed_out)) return status; \
    }

int sem_timedwait(sem_t *semaphore, const struct timespec *due) {
    WAIT(REAL(sem_timedwait)(semaphore, &truly), status && errno == ETIMEDOUT)
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *due) {
    WAIT(REAL(pthread_mutex_timedlock)(mutex, &truly), status == ETIMEDOUT)
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *due) {
    WAIT(REAL(pthread_cond_timedwait)(condition, mutex, &truly), status == ETIMEDOUT)
}
