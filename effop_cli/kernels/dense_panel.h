/* The products on one panel of 16 floats. dense.c includes this once for each kind of processor,
 * having defined PANEL (the function's name), VECTOR_BYTES and TARGET.
 */

TARGET static void PANEL(const DenseProduct *product, int64_t first)
{
    typedef float Vector __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(float))));
    /* As many rows at once as leave each line of `parts` in registers. */
    enum { VECTORS = LINE_BYTES / VECTOR_BYTES, ROWS = DENSE_ROWS / VECTORS };
    const int64_t length = product->rows.width, width = product->block.width;
    const int subtracts = product->subtracts;

    for (int64_t top = 0; top < product->rows.rows; top += ROWS) {
        const float *rows = (const float *)product->rows.values + top * length;
        float *line = (float *)product->block.values + first;
        float *stored = (float *)product->parts.values + top * width + first;
        Vector parts[ROWS][VECTORS];
        EACH_PART parts[row][v] = ((Vector *)(stored + row * width))[v];
        for (int64_t at = 0; at < length; at++, line += width) {
            __builtin_prefetch(rows + ROWS * (length + at), 0, 2); /* the next rows, in order */
            Vector x[VECTORS];
            EACH(v) x[v] = ((Vector *)line)[v];
            if (subtracts) {
                EACH_PART x[v] -= rows[row * length + at] * parts[row][v];
                EACH(v) ((Vector *)line)[v] = x[v];
            } else {
                EACH_PART parts[row][v] += rows[row * length + at] * x[v];
            }
        }
        if (!subtracts)
            EACH_PART ((Vector *)(stored + row * width))[v] = parts[row][v];
    }
}

#undef PANEL
#undef TARGET
#undef VECTOR_BYTES
