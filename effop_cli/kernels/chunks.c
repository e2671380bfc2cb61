/* Split texts into chunks and number them. chunks.py has the plain twin.
 *
 * A loop over the bytes of a word costs a mispredicted branch at its end. So the edges of the
 * chunks are found without branches, and a chunk's first bytes are hashed and compared at once.
 */

#include <stdlib.h>
#include <string.h>

#include "kernels.h"

enum { FIRST_TABLE_BITS = 8 }; /* a query is a few words, and a shard soon doubles it */
enum { HEAD_BYTES = 16 };      /* nearly every word fits */

static const uint64_t MULTIPLIER = 0x9E3779B97F4A7C15u; /* 2^64 / φ, which spreads the high bits */

/* `head` has a chunk's first bytes, padded with zeros. `bytes` has all of them. */
typedef struct {
    uint64_t head[2];
    const uint8_t *bytes;
    uint32_t length, hash;
} Chunk;

/* An open hash table that is never more than half full. A slot has a chunk's number plus one. */
typedef struct {
    uint32_t *slots;
    Chunk *chunks;
    int bits;
    uint32_t filled;
} Table;

static Outcome resize(Table *table, int bits)
{
    Chunk *chunks = bits < 32 ? realloc(table->chunks, sizeof(Chunk) << (bits - 1)) : NULL;
    if (!chunks)
        return NO_MEMORY;
    free(table->slots);
    *table = (Table){calloc((size_t)1 << bits, sizeof(uint32_t)), chunks, bits, table->filled};
    if (!table->slots)
        return NO_MEMORY;
    for (uint32_t number = 0; number < table->filled; number++) {
        uint32_t place = chunks[number].hash >> (32 - bits);
        while (table->slots[place])
            place = (place + 1) & ((1u << bits) - 1);
        table->slots[place] = number + 1;
    }
    return DONE;
}

/* `HEAD_BYTES` can be read from `bytes`, however short the chunk is. */
static Chunk chunk_at(const uint8_t *bytes, uint32_t length, uint64_t seed)
{
    static const uint64_t ONES_THEN_ZEROS[4] = {UINT64_MAX, UINT64_MAX, 0, 0};
    const uint32_t padding = length < HEAD_BYTES ? HEAD_BYTES - length : 0;
    uint64_t head[2], mask[2];
    memcpy(head, bytes, HEAD_BYTES);
    memcpy(mask, (const uint8_t *)ONES_THEN_ZEROS + padding, HEAD_BYTES);
    head[0] &= mask[0];
    head[1] &= mask[1];
    uint64_t hash = (seed ^ head[0]) * MULTIPLIER;
    hash = (hash ^ hash >> 32 ^ head[1]) * MULTIPLIER;
    for (uint32_t at = HEAD_BYTES; at < length; at++)
        hash = (hash ^ bytes[at]) * MULTIPLIER;
    return (Chunk){{head[0], head[1]}, bytes, length, hash >> 32};
}

static int are_equal(const Chunk *one, const Chunk *other)
{
    if (one->head[0] != other->head[0] || one->head[1] != other->head[1])
        return 0;
    if (one->length != other->length)
        return 0;
    return one->length <= HEAD_BYTES || !memcmp(one->bytes, other->bytes, one->length);
}

/* Return a chunk's number. A new one is added to the table, and as a line to the distinct ones. */
static int32_t number_of(Chunk chunk, Table *table, Chunking *job)
{
    uint32_t place = chunk.hash >> (32 - table->bits);
    for (; table->slots[place]; place = (place + 1) & ((1u << table->bits) - 1))
        if (are_equal(&table->chunks[table->slots[place] - 1], &chunk))
            return table->slots[place] - 1;
    chunk.bytes = memcpy(job->distinct + job->distinct_size, chunk.bytes, chunk.length);
    job->distinct_size += chunk.length;
    job->distinct[job->distinct_size++] = '\n';
    table->chunks[table->filled] = chunk;
    table->slots[place] = ++table->filled;
    return table->filled - 1;
}

/* Write a text as it is read, and where each chunk starts and ends. Return how many edges. */
static int64_t find_edges(const uint8_t *text, uint32_t size, const uint8_t *read_as,
                          uint8_t *restrict read, uint32_t *restrict edges)
{
    static const uint8_t IS_BLANK[256] = {
        [' '] = 1, ['\t'] = 1, ['\n'] = 1, ['\v'] = 1, ['\f'] = 1, ['\r'] = 1,
    };
    int64_t count = 0;
    uint8_t was_blank = 1;
    for (uint32_t at = 0; at < size; at++) {
        const uint8_t is_blank = IS_BLANK[read[at] = read_as[text[at]]];
        edges[count] = at;
        count += is_blank ^ was_blank;
        was_blank = is_blank;
    }
    read[size] = '\n';
    edges[count] = size;
    return count + !was_blank;
}

static Outcome number_all(Chunking *job, Table *table, uint8_t *read, uint32_t *edges)
{
    int64_t start = 0, chunks = 0;
    for (int64_t text = 0; text < job->texts; start = job->text_ends[text++]) {
        const uint32_t size = job->text_ends[text] - start;
        const int64_t count = find_edges(job->bytes + start, size, job->table, read, edges);
        for (int64_t edge = 0; edge < count; edge += 2) {
            const uint32_t first = edges[edge], end = edges[edge + 1];
            const int ends_a_sentence = (read[end - 1] == '.') & (read[end] == ' ');
            const uint32_t length = end - first - ends_a_sentence;
            if (!length)
                continue;
            const Chunk chunk = chunk_at(read + first, length, job->seed);
            job->numbers[chunks++] = number_of(chunk, table, job);
            if (table->filled == 1u << (table->bits - 1) && resize(table, table->bits + 1) != DONE)
                return NO_MEMORY;
        }
        job->chunk_ends[text] = chunks;
    }
    return DONE;
}

Outcome number_chunks(Chunking *job)
{
    int64_t longest = 0;
    for (int64_t text = 0, start = 0; text < job->texts; start = job->text_ends[text++]) {
        const int64_t end = job->text_ends[text];
        if (end < start || end > job->size || end - start >= UINT32_MAX)
            return OUT_OF_RANGE;
        longest = end - start > longest ? end - start : longest;
    }
    uint8_t *read = calloc(longest + HEAD_BYTES, 1);
    uint32_t *edges = malloc((longest + 1) * sizeof(uint32_t));
    Table table = {0};
    Outcome outcome = read && edges ? resize(&table, FIRST_TABLE_BITS) : NO_MEMORY;
    if (outcome == DONE)
        outcome = number_all(job, &table, read, edges);
    free(read);
    free(edges);
    free(table.slots);
    free(table.chunks);
    return outcome;
}
