/* Prints the likeliest class of each image in a file. docs/c-library.md tells how to build it.
 *
 * It fits any model with one float32 input and one output of shape [images, classes]. The file
 * holds the input's numbers: batch after batch, as numpy's tofile writes them.
 */
#include <stdio.h>

#include "classifier.h"

static float images[CLASSIFIER_INPUT_0_SIZE], scores[CLASSIFIER_OUTPUT_0_SIZE];

static void print_classes(size_t *image) {
    const classifier_tensor *output = classifier_output(0);
    size_t classes = (size_t)output->shape[output->rank - 1];
    for (const float *row = scores; row < scores + CLASSIFIER_OUTPUT_0_SIZE; row += classes) {
        size_t best = 0;
        for (size_t each = 1; each < classes; each++)
            if (row[each] > row[best]) best = each;
        printf("image %zu: class %zu with score %g\n", (*image)++, best, row[best]);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: classify IMAGES\n");
        return 2;
    }
    FILE *file = fopen(argv[1], "rb");
    if (!file) {
        perror(argv[1]);
        return 1;
    }

    const void *inputs[CLASSIFIER_INPUTS] = {images};
    void *outputs[CLASSIFIER_OUTPUTS] = {scores};
    classifier_context *context;
    int status = classifier_create_context(&context, 0);
    size_t image = 0, bytes = 0;
    while (!status && (bytes = fread(images, 1, sizeof images, file)) == sizeof images) {
        status = classifier_run(context, inputs, outputs);
        if (!status) print_classes(&image);
    }
    classifier_destroy_context(context);
    fclose(file);

    if (status)
        fprintf(stderr, "error: %s\n", classifier_message(status));
    else if (bytes || !image)
        fprintf(stderr, "error: %s must hold whole batches of %zu bytes\n", argv[1], sizeof images);
    return status || bytes || !image;
}
