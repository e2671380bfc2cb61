/* What the loops offer to module.c. None touches Python, so all run without the GIL. */

#ifndef EFFOP_KERNELS_H
#define EFFOP_KERNELS_H

#include <stdint.h>

typedef enum { DONE, NO_MEMORY, OUT_OF_RANGE } Outcome;

enum { LINE_BYTES = 64 }; /* of a processor's cache */

/* Over the vectors of a line, unrolled so that they stay in registers. */
#define EACH(v) _Pragma("GCC unroll 4") for (int v = 0; v < VECTORS; v++)

/* A matrix A in compressed rows. Its values are floats or doubles, as the dense blocks are. */
typedef struct {
    int64_t rows, columns, entries;
    const int64_t *row_ends; /* rows + 1 of them, from 0 */
    const int32_t *indices;
    const void *values;
} SparseRows;

/* Whether `row` exists, and its entries lie within the arrays. */
static inline int has_row(const SparseRows *matrix, int64_t row)
{
    if (row < 0 || row >= matrix->rows)
        return 0;
    const int64_t start = matrix->row_ends[row], end = matrix->row_ends[row + 1];
    return 0 <= start && start <= end && end <= matrix->entries;
}

/* A dense array in row order. */
typedef struct {
    int64_t rows, width, item_size;
    void *values;
} Block;

/* A X, Aᵀ X or Aᵀ A X. products.py has the same numbers. */
typedef enum { PLAIN, TRANSPOSED, GRAM } ProductKind;

/* One product with A, where X is `block`, or those rows of it that `chosen` names. */
typedef struct {
    SparseRows matrix;
    Block block;
    const int32_t *chosen; /* one for each column of A, or NULL, as it must be for Aᵀ X */
    ProductKind kind;
    int vector_bytes;      /* the widest vectors to use, if the processor has them */
    Block result;
} Product;

Outcome multiply(const Product *product);
Outcome add_rows(Block total, const int32_t *rows, Block part);
Outcome add_product(Block total, const SparseRows *left, const SparseRows *right); /* doubles */
int widest_vector(void);

/* `parts += rows block`, or `block -= rowsᵀ parts`, in floats and with vectors of 32 or 64 bytes. */
typedef struct {
    Block rows, block, parts;
    int subtracts, vector_bytes;
} DenseProduct;

enum { DENSE_ROWS = 8, DENSE_COLUMNS = 16 }; /* the shape of `parts` is a multiple of these */

void multiply_dense(const DenseProduct *product);

/* Each row of `found` has int32 rows of the second matrix, or -1. The values are floats. */
Outcome best_matches(const SparseRows *queries, const SparseRows *uses, Block head_starts,
                     Block found);
Outcome group_products(const SparseRows *queries, const SparseRows *rows, Block found, Block grams);

/* Texts that lie end to end, and room for their chunks. */
typedef struct {
    const uint8_t *bytes;
    int64_t size, texts;
    const int64_t *text_ends;
    const uint8_t *table; /* what each of the 256 bytes is read as */
    uint64_t seed;
    int32_t *numbers;    /* room for (size + texts) / 2, the most that there can be */
    int64_t *chunk_ends; /* one for each text */
    uint8_t *distinct;   /* room for size + texts */
    int64_t distinct_size;
} Chunking;

Outcome number_chunks(Chunking *job);

/* Numbered chunks, the columns that each distinct one stands for, and room for the counts. */
typedef struct {
    int64_t texts, uses, distinct, listed, width, room;
    const int32_t *numbers;       /* `uses` of them, each below `distinct` */
    const int64_t *text_ends;     /* one for each text */
    const int32_t *chunk_columns; /* `listed` of them, each below `width` */
    const int64_t *column_ends;   /* distinct + 1 of them, from 0 */
    int32_t *cells, *columns;     /* `room` of each */
    int32_t *row_ends;            /* texts + 1 of them */
    int64_t entries;
} Tally;

Outcome tally(Tally *job);

#endif
