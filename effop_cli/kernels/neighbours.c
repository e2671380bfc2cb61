/* The rows of a sparse matrix that are nearest to a query, and the products among them. */

#include <stdlib.h>
#include <string.h>

#include "kernels.h"

enum { NONE = -1 };

/* Whether `row` exists, and its entries lie within the arrays and the columns. */
static int is_sound(const SparseRows *matrix, int64_t row)
{
    if (!has_row(matrix, row))
        return 0;
    const int64_t start = matrix->row_ends[row], end = matrix->row_ends[row + 1];
    int is_outside = 0;
    for (int64_t entry = start; entry < end; entry++)
        is_outside |= matrix->indices[entry] < 0 || matrix->indices[entry] >= matrix->columns;
    return !is_outside;
}

/* Add one row of `queries uses` to `scores`. `checked` marks the rows of `uses` found sound. */
static Outcome add_scores(const SparseRows *queries, int64_t query, const SparseRows *uses,
                          float *scores, uint8_t *checked)
{
    if (!is_sound(queries, query))
        return OUT_OF_RANGE;
    const float *weights = queries->values, *values = uses->values;
    for (int64_t entry = queries->row_ends[query]; entry < queries->row_ends[query + 1]; entry++) {
        const int32_t term = queries->indices[entry];
        if (!checked[term] && !is_sound(uses, term))
            return OUT_OF_RANGE;
        checked[term] = 1;
        const float weight = weights[entry];
        for (int64_t use = uses->row_ends[term]; use < uses->row_ends[term + 1]; use++)
            scores[uses->indices[use]] += weight * values[use];
    }
    return DONE;
}

/* Keep `best` sorted by insertion, which few scores need once it is full. */
static void keep_highest(const float *scores, int64_t size, int32_t *best, int64_t count)
{
    int64_t kept = 0;
    float bar = 0;
    for (int64_t index = 0; index < size; index++) {
        if (!(scores[index] > bar))
            continue;
        int64_t place = kept < count ? kept++ : count - 1;
        for (; place > 0 && scores[best[place - 1]] < scores[index]; place--)
            best[place] = best[place - 1];
        best[place] = (int32_t)index;
        if (kept == count)
            bar = scores[best[count - 1]];
    }
    while (kept < count)
        best[kept++] = NONE;
}

Outcome best_matches(const SparseRows *queries, const SparseRows *uses, Block head_starts,
                     Block found)
{
    const size_t row_size = uses->columns * sizeof(float);
    float *scores = malloc(row_size + 1);
    uint8_t *checked = calloc(uses->rows + 1, 1);
    Outcome outcome = scores && checked ? DONE : NO_MEMORY;
    for (int64_t query = 0; query < queries->rows && outcome == DONE; query++) {
        if (head_starts.item_size)
            memcpy(scores, (const char *)head_starts.values + query * row_size, row_size);
        else
            memset(scores, 0, row_size);
        outcome = add_scores(queries, query, uses, scores, checked);
        keep_highest(scores, uses->columns, (int32_t *)found.values + query * found.width,
                     found.width);
    }
    free(scores);
    free(checked);
    return outcome;
}

/* One entry of a group's rows, in a list of those that have its column. */
typedef struct {
    int32_t column, member, earlier;
    float value;
} Use;

/* `latest` has the last use of each column. It is NONE throughout before and after a group. */
typedef struct {
    int32_t *latest;
    Use *uses;
    int64_t count, room;
} Lists;

/* Add a row to the lists, and its products with itself and the earlier rows to `products`. */
static Outcome join(Lists *lists, const SparseRows *matrix, int64_t row, int32_t member,
                    float *products)
{
    if (!is_sound(matrix, row))
        return OUT_OF_RANGE;
    const int64_t start = matrix->row_ends[row], end = matrix->row_ends[row + 1];
    const int64_t needed = lists->count + end - start;
    if (needed > lists->room) {
        Use *larger = needed < INT32_MAX ? realloc(lists->uses, 2 * needed * sizeof(Use)) : NULL;
        if (!larger)
            return NO_MEMORY;
        lists->uses = larger;
        lists->room = 2 * needed;
    }
    for (int64_t entry = start; entry < end; entry++) {
        const int32_t column = matrix->indices[entry];
        const float value = ((const float *)matrix->values)[entry];
        lists->uses[lists->count] = (Use){column, member, lists->latest[column], value};
        lists->latest[column] = (int32_t)lists->count++;
        for (int32_t use = lists->latest[column]; use != NONE; use = lists->uses[use].earlier)
            products[lists->uses[use].member] += value * lists->uses[use].value;
    }
    return DONE;
}

Outcome group_products(const SparseRows *queries, const SparseRows *rows, Block found, Block grams)
{
    const int64_t side = 1 + found.width;
    Lists lists = {malloc(rows->columns * sizeof(int32_t) + 1), NULL, 0, 0};
    if (!lists.latest)
        return NO_MEMORY;
    memset(lists.latest, NONE, rows->columns * sizeof(int32_t));
    Outcome outcome = DONE;
    for (int64_t query = 0; query < queries->rows && outcome == DONE; query++) {
        const int32_t *members = (const int32_t *)found.values + query * found.width;
        float *gram = (float *)grams.values + query * side * side;
        outcome = join(&lists, queries, query, 0, gram);
        for (int32_t member = 1; member < side && outcome == DONE; member++) {
            if (members[member - 1] != NONE)
                outcome = join(&lists, rows, members[member - 1], member, gram + member * side);
            for (int32_t earlier = 0; earlier < member; earlier++)
                gram[earlier * side + member] = gram[member * side + earlier];
        }
        while (lists.count)
            lists.latest[lists.uses[--lists.count].column] = NONE;
    }
    free(lists.latest);
    free(lists.uses);
    return outcome;
}
