/* The product on one panel. products.c includes this once for each type and kind of processor,
 * having defined PANEL (the function's name), REAL, PANEL_BYTES, VECTOR_BYTES and TARGET.
 */

TARGET static Outcome PANEL(const Product *product, int64_t first, void *room)
{
    typedef REAL Vector __attribute__((vector_size(VECTOR_BYTES)));
    enum { LANES = PANEL_BYTES / sizeof(REAL), VECTORS = PANEL_BYTES / VECTOR_BYTES };
    /* All that the panel holds for one column of A. Fetching `x` brings `sum` into the cache too. */
    struct {
        Vector x[VECTORS], sum[VECTORS];
    } *restrict slots = room;

    const SparseRows a = product->matrix;
    const REAL *values = a.values, *weights = product->weights, *block = product->block.values;
    const int64_t width = product->block.width;
    const int64_t bytes = (width - first < LANES ? width - first : LANES) * sizeof(REAL);
    const uint32_t columns = (uint32_t)a.columns;
    REAL *result = product->result.values;

    for (int64_t column = 0; column < a.columns; column++) {
        EACH(v) slots[column].x[v] = slots[column].sum[v] = (Vector){0};
        if (product->kind == TRANSPOSED)
            continue;
        const int64_t row = product->chosen ? product->chosen[column] : column;
        if (row < 0 || row >= product->block.rows)
            return OUT_OF_RANGE;
        COPY_LINE(slots[column].x, block + row * width + first);
    }
    for (int64_t row = 0; row < a.rows; row++) {
        const int64_t start = a.row_ends[row], end = a.row_ends[row + 1];
        if (start < 0 || end < start || end > a.entries)
            return OUT_OF_RANGE;
        /* Two sums, so that each multiply-add need not wait for the one before. */
        Vector even[VECTORS] = {0}, odd[VECTORS] = {0}, image[VECTORS];
        int64_t entry = start;
        if (product->kind == TRANSPOSED) { /* the row of X stands for that of A X */
            EACH(v) image[v] = (Vector){0};
            COPY_LINE(image, block + row * width + first);
            EACH(v) even[v] = image[v];
            entry = end;
        }
        for (; entry + 1 < end; entry += 2) {
            const uint32_t one = a.indices[entry], other = a.indices[entry + 1];
            if (one >= columns || other >= columns)
                return OUT_OF_RANGE;
            EACH(v) even[v] += values[entry] * slots[one].x[v];
            EACH(v) odd[v] += values[entry + 1] * slots[other].x[v];
        }
        if (entry < end) {
            const uint32_t last = a.indices[entry];
            if (last >= columns)
                return OUT_OF_RANGE;
            EACH(v) even[v] += values[entry] * slots[last].x[v];
        }
        const REAL weight = weights ? weights[row] : 1;
        if (product->kind == PLAIN) {
            EACH(v) image[v] = (even[v] + odd[v]) * weight;
            COPY_LINE(result + row * width + first, image);
            continue;
        }
        EACH(v) even[v] = (even[v] + odd[v]) * weight;
        for (entry = start; entry < end; entry++) {
            const uint32_t column = a.indices[entry];
            if (column >= columns)
                return OUT_OF_RANGE;
            const REAL value = values[entry];
            EACH(v) slots[column].sum[v] += value * even[v];
        }
    }
    for (int64_t column = 0; product->kind != PLAIN && column < a.columns; column++)
        COPY_LINE(result + column * width + first, slots[column].sum);
    return DONE;
}

#undef PANEL
#undef REAL
