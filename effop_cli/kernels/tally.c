/* Count the columns that each text's chunks stand for. tally.py has the plain twin. */

#include <stdlib.h>

#include "kernels.h"

enum { BITS = 64 };

/* The counts of one text. `marks` has a bit for each column that is counted, and `marked_words` a
 * bit for each word of `marks`, so the columns come out in order with no sort and no long scan.
 */
typedef struct {
    int32_t *counts;
    uint64_t *marks, *marked_words;
} Counter;

static Outcome count_chunk(const Tally *job, Counter counter, int32_t chunk)
{
    if (chunk < 0 || chunk >= job->distinct)
        return OUT_OF_RANGE;
    const int64_t start = job->column_ends[chunk], end = job->column_ends[chunk + 1];
    if (start < 0 || end > job->listed)
        return OUT_OF_RANGE;
    for (int64_t at = start; at < end; at++) {
        const uint32_t column = job->chunk_columns[at];
        if (column >= job->width)
            return OUT_OF_RANGE;
        counter.counts[column]++;
        counter.marks[column / BITS] |= (uint64_t)1 << column % BITS;
        counter.marked_words[column / BITS / BITS] |= (uint64_t)1 << column / BITS % BITS;
    }
    return DONE;
}

/* Clear the lowest bit that is set, and return its place. */
static int take_lowest(uint64_t *bits)
{
    const int place = __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return place;
}

/* Move the counts to the result, which leaves the counter empty for the next text. */
static Outcome write_row(Tally *job, Counter counter)
{
    for (int64_t group = 0; group * BITS * BITS < job->width; group++)
        while (counter.marked_words[group]) {
            const int64_t word = group * BITS + take_lowest(&counter.marked_words[group]);
            while (counter.marks[word]) {
                const int64_t column = word * BITS + take_lowest(&counter.marks[word]);
                if (job->entries == job->room)
                    return OUT_OF_RANGE;
                job->columns[job->entries] = column;
                job->cells[job->entries++] = counter.counts[column];
                counter.counts[column] = 0;
            }
        }
    return DONE;
}

static Outcome count_all(Tally *job, Counter counter)
{
    int64_t at = 0;
    job->row_ends[0] = 0;
    for (int64_t text = 0; text < job->texts; text++) {
        if (job->text_ends[text] > job->uses)
            return OUT_OF_RANGE;
        for (; at < job->text_ends[text]; at++)
            if (count_chunk(job, counter, job->numbers[at]) != DONE)
                return OUT_OF_RANGE;
        if (write_row(job, counter) != DONE)
            return OUT_OF_RANGE;
        job->row_ends[text + 1] = job->entries;
    }
    return DONE;
}

Outcome tally(Tally *job)
{
    const Counter counter = {
        calloc(job->width + 1, sizeof(int32_t)),
        calloc(job->width / BITS + 1, sizeof(uint64_t)),
        calloc(job->width / BITS / BITS + 1, sizeof(uint64_t)),
    };
    const int has_room = counter.counts && counter.marks && counter.marked_words;
    const Outcome outcome = has_room ? count_all(job, counter) : NO_MEMORY;
    free(counter.counts);
    free(counter.marks);
    free(counter.marked_words);
    return outcome;
}
