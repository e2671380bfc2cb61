/* Products of many dense rows with a thin block. dense.py has their plain twins.
 *
 * BLAS first copies the rows into a layout of its own, which for a thin block takes as long as the
 * arithmetic. These loops read each row once, where it lies.
 */

#include "kernels.h"

#if defined(__x86_64__)

#define EACH_PART _Pragma("GCC unroll 8") for (int row = 0; row < ROWS; row++) EACH(v)

#define TARGET __attribute__((target("avx2,fma")))
#define VECTOR_BYTES 32
#define PANEL dense_by_32
#include "dense_panel.h"

#define TARGET __attribute__((target("avx512f")))
#define VECTOR_BYTES 64
#define PANEL dense_by_64
#include "dense_panel.h"

void multiply_dense(const DenseProduct *product)
{
    for (int64_t first = 0; first < product->block.width; first += DENSE_COLUMNS)
        (product->vector_bytes == 64 ? dense_by_64 : dense_by_32)(product, first);
}

#else

void multiply_dense(const DenseProduct *product) {} /* module.c refuses narrower vectors */

#endif
