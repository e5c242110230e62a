/* Misuses the library of test_runtime.py, and denies it memory and threads. The linker sends the
 * library's calls to the __wrap_ functions. */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model.h"

void *__real_aligned_alloc(size_t, size_t), *__real_realloc(void *, size_t), __real_free(void *);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __real_pthread_join(pthread_t, void **);

static int allocations_left = -1, threads_left = -1;
static _Atomic int live_blocks, live_threads;

static int denies(int *left) { return *left >= 0 && (*left)-- == 0; }

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    assert(size && size % alignment == 0);
    if (denies(&allocations_left)) return NULL;
    live_blocks++;
    return memset(__real_aligned_alloc(alignment, size), 0xff, size);
}

void *__wrap_realloc(void *old, size_t size) {
    if (denies(&allocations_left)) return NULL;
    live_blocks += !old;
    return __real_realloc(old, size);
}

void __wrap_free(void *block) {
    live_blocks -= block != NULL;
    __real_free(block);
}

int __wrap_pthread_create(pthread_t *id, const pthread_attr_t *how, void *(*f)(void *), void *x) {
    if (denies(&threads_left)) return 1;
    live_threads++;
    return __real_pthread_create(id, how, f, x);
}

int __wrap_pthread_join(pthread_t id, void **result) {
    live_threads--;
    return __real_pthread_join(id, result);
}

enum { SIZE = MODEL_INPUT_0_SIZE, CALLERS = 4, RUNS = 10 };
static float x[SIZE], expected[2][SIZE];
static int64_t trips = 5, id = 1;
static const void *const inputs[] = {x, &trips, &id, NULL};

/* Runs, and checks the outputs unless the run failed. */
static int run(model_context *context) {
    float(*found)[SIZE] = calloc(2, sizeof x);
    int status = model_run(context, inputs, (void *[]){found[0], found[1]});
    assert(status || !memcmp(found, expected, sizeof expected));
    __real_free(found);
    return status;
}

static int64_t calls(model_context *context) {
    int64_t count;
    assert(!model_get_parameter(context, "calls", &count, sizeof count));
    return count;
}

static void misuse(model_context *context) {
    static float y[2][SIZE + 1];
    void *outputs[] = {y[0], y[1]};
    int64_t before = calls(context), word;
    model_context *other = context;
    assert(model_create_context(NULL, 1) == MODEL_BAD_ARGUMENT);
    assert(model_create_context(&other, -1) == MODEL_BAD_ARGUMENT && !other);
    assert(model_create_context(&other, 257) == MODEL_BAD_ARGUMENT);
    model_destroy_context(NULL);

    assert(model_run(NULL, inputs, outputs) == MODEL_BAD_ARGUMENT);
    assert(model_run(context, NULL, outputs) == MODEL_BAD_ARGUMENT);
    assert(model_run(context, inputs, NULL) == MODEL_BAD_ARGUMENT);
    assert(model_run(context, (const void *[]){x, NULL, &id, NULL}, outputs) == MODEL_BAD_ARGUMENT);
    void *bad[] = {NULL, (char *)y[1] + 1, y[0] + SIZE - 1, x};
    for (int i = 0; i < 4; i++)
        assert(model_run(context, inputs, (void *[]){y[0], bad[i]}) == MODEL_BAD_ARGUMENT);
    id = 3;
    assert(run(context) == MODEL_BAD_DATA && strstr(model_message(MODEL_BAD_DATA), "index"));
    id = 1;
    assert(calls(context) == before);

    assert(model_get_parameter(NULL, "calls", &word, 8) == MODEL_BAD_ARGUMENT);
    assert(model_get_parameter(context, NULL, &word, 8) == MODEL_BAD_ARGUMENT);
    assert(model_set_parameter(context, "calls", NULL, 8) == MODEL_BAD_ARGUMENT);
    assert(model_set_parameter(context, "x", &word, 8) == MODEL_NO_SUCH_PARAMETER);
    assert(model_get_parameter(context, "calls", &word, 4) == MODEL_WRONG_SIZE);
    assert(!model_input(-1) && !model_input(MODEL_INPUTS) && !model_parameter(MODEL_PARAMETERS));
    assert(!strcmp(model_message(-1), model_message(MODEL_BAD_SHAPE + 1)));
}

/* Denies the first allocation, then the second, and so on until none is left to deny. */
static void starve(void) {
    static const float table[3] = {1, 0.5f, 2};
    int denied = 0, failures;
    do {
        model_context *context;
        allocations_left = denied++;
        int status = model_create_context(&context, 2);
        if (!status) status = model_set_parameter(context, "table", table, sizeof table);
        if (!status) status = run(context);
        failures = allocations_left < 0;
        assert(status == (failures ? MODEL_NO_MEMORY : MODEL_DONE));
        allocations_left = -1;
        assert(!context || (calls(context) == !failures && !run(context)));
        model_destroy_context(context);
        assert(!live_blocks && !live_threads);
    } while (failures);
    assert(denied > 5); /* The context, two buffers, the table, and the stack as it grows. */
}

static void *call(void *shared) {
    model_context *own;
    assert(!model_create_context(&own, 2));
    for (int i = 0; i < RUNS; i++) assert(!run(shared) && !run(own));
    assert(calls(own) == RUNS);
    model_destroy_context(own);
    return NULL;
}

int main(void) {
    for (int i = 0; i < SIZE; i++) x[i] = (float)(i % 100) / 50;
    model_context *context;
    assert(!model_create_context(&context, 1) && !live_threads);
    assert(!model_run(context, inputs, (void *[]){expected[0], expected[1]}) && expected[1][1] > 0);
    misuse(context);
    model_destroy_context(context);
    starve();

    threads_left = 1; /* The second of three workers does not start. */
    assert(!model_create_context(&context, 4) && live_threads == 2);
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) assert(!pthread_create(callers + i, NULL, call, context));
    for (int i = 0; i < CALLERS; i++) pthread_join(callers[i], NULL);
    assert(calls(context) == CALLERS * RUNS);

    int child = fork(), status;
    assert(!run(context));
    model_destroy_context(context);
    if (!child) _exit(0);
    assert(waitpid(child, &status, 0) == child && status == 0);
    assert(!live_blocks && !live_threads);
    return 0;
}
