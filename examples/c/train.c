/* Trains the network of make_step.py. docs/c-library.md tells how to build it. */
#include <stdio.h>
#include <stdlib.h>

#include "step.h"

enum { BATCH = STEP_INPUT_1_SIZE, STEPS = 3000, STEPS_PER_LINE = 500 };

static void check(int status) {
    if (status == STEP_DONE) return;
    fprintf(stderr, "error: %s\n", step_message(status));
    exit(1);
}

static float coordinate(void) { return 2.0f * (float)rand() / (float)RAND_MAX - 1.0f; }

int main(void) {
    float points[BATCH][2], rate, loss, total = 0;
    int64_t labels[BATCH];
    const void *inputs[STEP_INPUTS] = {points, labels, &rate};
    void *outputs[STEP_OUTPUTS] = {&loss};
    step_context *context;
    check(step_create_context(&context, 1));

    for (int step = 1; step <= STEPS; step++) {
        for (int i = 0; i < BATCH; i++) {
            float x = points[i][0] = coordinate(), y = points[i][1] = coordinate();
            labels[i] = x * x + y * y < 0.6f;
        }
        rate = 0.3f * (float)(STEPS - step) / STEPS;
        check(step_run(context, inputs, outputs)); /* It updates the context's parameters. */
        total += loss;
        if (step % STEPS_PER_LINE == 0) {
            printf("step %d: loss %.3f\n", step, total / STEPS_PER_LINE);
            total = 0;
        }
    }

    /* A checkpoint. step_set_parameter would load it into another context. */
    FILE *file = fopen("trained.bin", "wb");
    int written = file != NULL;
    for (int i = 0; written && i < STEP_PARAMETERS; i++) {
        const step_tensor *parameter = step_parameter(i);
        void *data = malloc(parameter->bytes);
        check(data ? step_get_parameter(context, parameter->name, data, parameter->bytes)
                   : STEP_NO_MEMORY);
        written = fwrite(data, 1, parameter->bytes, file) == parameter->bytes;
        free(data);
    }
    step_destroy_context(context);
    if (written && fclose(file) == 0) return 0;
    perror("trained.bin");
    return 1;
}
