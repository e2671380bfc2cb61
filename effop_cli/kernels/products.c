/* Products of sparse rows with dense blocks. products.py has their plain twins.
 *
 * A block is taken in panels that are one cache line wide, so that each entry of the sparse
 * matrix costs one load and one multiply-add on a whole line.
 */

#include <stdlib.h>
#include <string.h>

#include "kernels.h"

enum { NARROW_BYTES = 16, ROWS_AHEAD = 16 };

typedef Outcome Panel(const Product *product, int64_t first, void *room);

/* A whole line is a few instructions, where a copy of unknown size would be a call. */
#define COPY_LINE(to, from) \
    (bytes == PANEL_BYTES ? memcpy(to, from, PANEL_BYTES) : memcpy(to, from, bytes))

#define TARGET
#define VECTOR_BYTES 16

/* For a few columns, whose slots then take a quarter of the cache. */
#define PANEL_BYTES NARROW_BYTES
#define PANEL narrow_floats
#define REAL float
#include "panel.h"
#undef PANEL_BYTES

#define PANEL_BYTES LINE_BYTES
#define PANEL floats_by_16
#define REAL float
#include "panel.h"
#define PANEL doubles_by_16
#define REAL double
#include "panel.h"
#undef TARGET
#undef VECTOR_BYTES

#if defined(__x86_64__)

#define TARGET __attribute__((target("avx2,fma")))
#define VECTOR_BYTES 32
#define PANEL floats_by_32
#define REAL float
#include "panel.h"
#define PANEL doubles_by_32
#define REAL double
#include "panel.h"
#undef TARGET
#undef VECTOR_BYTES

#define TARGET __attribute__((target("avx512f")))
#define VECTOR_BYTES 64
#define PANEL floats_by_64
#define REAL float
#include "panel.h"
#define PANEL doubles_by_64
#define REAL double
#include "panel.h"

#endif

int widest_vector(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f"))
        return 64;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return 32;
#endif
    return 16;
}

static Panel *panel_for(const Product *product)
{
    const int is_float = product->block.item_size == sizeof(float);
    if (is_float && product->block.width * sizeof(float) <= NARROW_BYTES)
        return narrow_floats;
#if defined(__x86_64__)
    if (product->vector_bytes >= 64 && widest_vector() >= 64)
        return is_float ? floats_by_64 : doubles_by_64;
    if (product->vector_bytes >= 32 && widest_vector() >= 32)
        return is_float ? floats_by_32 : doubles_by_32;
#endif
    return is_float ? floats_by_16 : doubles_by_16;
}

static int is_within_range(const SparseRows *matrix)
{
    int is_within = 1;
    for (int64_t row = 0; row < matrix->rows; row++)
        is_within &= has_row(matrix, row);
    for (int64_t entry = 0; entry < matrix->entries; entry++)
        is_within &= (uint32_t)matrix->indices[entry] < (uint32_t)matrix->columns;
    return is_within;
}

Outcome multiply(const Product *product)
{
    const SparseRows *matrix = &product->matrix;
    if (product->kind == TRANSPOSED && !is_within_range(matrix))
        return OUT_OF_RANGE;
    Panel *panel = panel_for(product);
    const int64_t lanes = LINE_BYTES / product->block.item_size;
    const int64_t lines = matrix->columns + (product->kind == GRAM ? matrix->rows : 0);
    /* glibc's aligned_alloc seldom reuses what was freed, so each product would start cold. */
    char *memory = malloc((lines + 1) * LINE_BYTES);
    if (!memory)
        return NO_MEMORY;
    void *room = memory + -(uintptr_t)memory % LINE_BYTES;
    Outcome outcome = DONE;
    for (int64_t first = 0; outcome == DONE && first < product->block.width; first += lanes)
        outcome = panel(product, first, room);
    free(memory);
    return outcome;
}

Outcome add_rows(Block total, const int32_t *rows, Block part)
{
    const int64_t row_bytes = total.width * total.item_size;
    for (int64_t row = 0; row < part.rows; row++) {
        if (rows[row] < 0 || rows[row] >= total.rows)
            return OUT_OF_RANGE;
        const int64_t to = rows[row] * total.width, from = row * part.width;
        if (row + ROWS_AHEAD < part.rows && (uint32_t)rows[row + ROWS_AHEAD] < total.rows)
            __builtin_prefetch((char *)total.values + rows[row + ROWS_AHEAD] * row_bytes, 1);
        if (total.item_size == sizeof(float))
            for (int64_t lane = 0; lane < part.width; lane++)
                ((float *)total.values)[to + lane] += ((float *)part.values)[from + lane];
        else
            for (int64_t lane = 0; lane < part.width; lane++)
                ((double *)total.values)[to + lane] += ((double *)part.values)[from + lane];
    }
    return DONE;
}

static Outcome add_multiple(double *sums, double factor, const SparseRows *matrix, int64_t row)
{
    if (!has_row(matrix, row))
        return OUT_OF_RANGE;
    const double *values = matrix->values;
    for (int64_t entry = matrix->row_ends[row]; entry < matrix->row_ends[row + 1]; entry++) {
        const uint32_t column = matrix->indices[entry];
        if (column >= matrix->columns)
            return OUT_OF_RANGE;
        sums[column] += factor * values[entry];
    }
    return DONE;
}

Outcome add_product(Block total, const SparseRows *left, const SparseRows *right)
{
    const double *factors = left->values;
    for (int64_t row = 0; row < left->rows; row++) {
        if (!has_row(left, row))
            return OUT_OF_RANGE;
        double *sums = (double *)total.values + row * total.width;
        for (int64_t entry = left->row_ends[row]; entry < left->row_ends[row + 1]; entry++)
            if (add_multiple(sums, factors[entry], right, left->indices[entry]) != DONE)
                return OUT_OF_RANGE;
    }
    return DONE;
}
