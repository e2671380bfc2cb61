/* The product on one panel. products.c includes this once for each type and kind of processor,
 * having defined PANEL (the function's name), REAL, PANEL_BYTES, VECTOR_BYTES and TARGET.
 *
 * Aᵀ A X takes two passes, as each then needs only half as much of the cache.
 */

TARGET static Outcome PANEL(const Product *product, int64_t first, void *room)
{
    typedef REAL Vector __attribute__((vector_size(VECTOR_BYTES)));
    enum { LANES = PANEL_BYTES / sizeof(REAL), VECTORS = PANEL_BYTES / VECTOR_BYTES };
    const SparseRows a = product->matrix;
    const ProductKind kind = product->kind;
    const int64_t width = product->block.width;
    const int64_t bytes = (width - first < LANES ? width - first : LANES) * sizeof(REAL);
    const uint32_t columns = (uint32_t)a.columns;
    const REAL *values = a.values, *block = (const REAL *)product->block.values + first;
    REAL *result = (REAL *)product->result.values + first;
    /* A line for each column of A, and past those, in Aᵀ A X, one for each row of A X. */
    Vector(*slots)[VECTORS] = room, (*between)[VECTORS] = slots + columns;

    for (int64_t column = 0; kind != TRANSPOSED && column < a.columns; column++) {
        const int64_t row = product->chosen ? product->chosen[column] : column;
        if (row < 0 || row >= product->block.rows)
            return OUT_OF_RANGE;
        if (bytes < PANEL_BYTES)
            EACH(v) slots[column][v] = (Vector){0};
        COPY_LINE(slots[column], block + row * width);
    }
    for (int64_t row = 0; kind != TRANSPOSED && row < a.rows; row++) {
        if (!has_row(&a, row))
            return OUT_OF_RANGE;
        /* Two sums, so that each multiply-add need not wait for the one before. */
        Vector even[VECTORS] = {0}, odd[VECTORS] = {0}, sum[VECTORS];
        int64_t entry = a.row_ends[row], end = a.row_ends[row + 1];
        for (; entry + 1 < end; entry += 2) {
            const uint32_t one = a.indices[entry], other = a.indices[entry + 1];
            if (one >= columns || other >= columns)
                return OUT_OF_RANGE;
            EACH(v) even[v] += values[entry] * slots[one][v];
            EACH(v) odd[v] += values[entry + 1] * slots[other][v];
        }
        if (entry < end) {
            const uint32_t last = a.indices[entry];
            if (last >= columns)
                return OUT_OF_RANGE;
            EACH(v) even[v] += values[entry] * slots[last][v];
        }
        EACH(v) sum[v] = even[v] + odd[v];
        if (kind == GRAM)
            EACH(v) between[row][v] = sum[v];
        else
            COPY_LINE(result + row * width, sum);
    }
    if (kind == PLAIN)
        return DONE;

    /* Every index has been checked by now: in the first pass, or else by `multiply`. */
    memset(slots, 0, a.columns * PANEL_BYTES);
    for (int64_t row = 0; row < a.rows; row++) {
        Vector x[VECTORS] = {0};
        if (kind == GRAM)
            EACH(v) x[v] = between[row][v];
        else
            COPY_LINE(x, block + row * width);
        for (int64_t entry = a.row_ends[row], end = a.row_ends[row + 1]; entry < end; entry++) {
            Vector *slot = slots[(uint32_t)a.indices[entry]];
            const REAL value = values[entry];
            EACH(v) slot[v] += value * x[v];
        }
    }
    for (int64_t column = 0; column < a.columns; column++)
        COPY_LINE(result + column * width, slots[column]);
    return DONE;
}

#undef PANEL
#undef REAL
