/* Split texts into chunks and number them, in one pass. chunks.py has the plain twin. */

#include <stdlib.h>
#include <string.h>

#include "kernels.h"

enum { FIRST_TABLE_BITS = 8 }; /* a query is a few words, and a shard soon doubles it */

static const uint64_t MULTIPLIER = 0x9E3779B97F4A7C15u; /* 2^64 / φ, which spreads the high bits */

/* A distinct chunk: where it starts among those kept, and its number plus one. Zero is vacant. */
typedef struct {
    int64_t start;
    uint32_t hash, ordinal;
} Entry;

/* An open hash table that is never more than half full. */
typedef struct {
    Entry *entries;
    int bits;
    uint32_t filled;
} Table;

static int is_blank(uint8_t byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static Outcome double_table(Table *table)
{
    const int bits = table->bits + 1;
    Entry *entries = bits < 32 ? calloc((size_t)1 << bits, sizeof(Entry)) : NULL;
    if (!entries)
        return NO_MEMORY;
    for (uint32_t old = 0; old < 1u << table->bits; old++) {
        if (!table->entries[old].ordinal)
            continue;
        uint32_t place = table->entries[old].hash >> (32 - bits);
        while (entries[place].ordinal)
            place = (place + 1) & ((1u << bits) - 1);
        entries[place] = table->entries[old];
    }
    free(table->entries);
    table->entries = entries;
    table->bits = bits;
    return DONE;
}

/* Number the chunk that has just been written past the distinct ones, and keep it if it is new. */
static int32_t number_of(Table *table, Chunking *job, int64_t size, uint32_t hash)
{
    const uint8_t *chunk = job->distinct + job->distinct_size;
    uint32_t place = hash >> (32 - table->bits);
    for (; table->entries[place].ordinal; place = (place + 1) & ((1u << table->bits) - 1)) {
        const Entry known = table->entries[place];
        if (known.hash == hash && !memcmp(job->distinct + known.start, chunk, size))
            return known.ordinal - 1;
    }
    table->entries[place] = (Entry){job->distinct_size, hash, ++table->filled};
    job->distinct_size += size;
    return table->filled - 1;
}

static Outcome number_all(Chunking *job, Table *table)
{
    const uint8_t *bytes = job->bytes, *read_as = job->table;
    int64_t at = 0, chunks = 0;
    for (int64_t text = 0; text < job->texts; text++) {
        const int64_t end = job->text_ends[text];
        if (end < at || end > job->size)
            return OUT_OF_RANGE;
        while (at < end) {
            if (is_blank(read_as[bytes[at]])) {
                at++;
                continue;
            }
            uint8_t *chunk = job->distinct + job->distinct_size;
            uint64_t hash = job->seed, hash_before = hash;
            int64_t length = 0;
            for (uint8_t byte; at < end && !is_blank(byte = read_as[bytes[at]]); at++) {
                chunk[length++] = byte;
                hash_before = hash;
                hash = (hash ^ byte) * MULTIPLIER;
            }
            if (chunk[length - 1] == '.' && at < end && read_as[bytes[at]] == ' ') {
                hash = hash_before; /* the full stop of a sentence is dropped */
                if (!--length)
                    continue;
            }
            chunk[length] = '\n';
            job->numbers[chunks++] = number_of(table, job, length + 1, hash >> 32);
            if (table->filled >= 1u << (table->bits - 1) && double_table(table) != DONE)
                return NO_MEMORY;
        }
        job->chunk_ends[text] = chunks;
    }
    return DONE;
}

Outcome number_chunks(Chunking *job)
{
    Table table = {calloc(1 << FIRST_TABLE_BITS, sizeof(Entry)), FIRST_TABLE_BITS, 0};
    const Outcome outcome = table.entries ? number_all(job, &table) : NO_MEMORY;
    free(table.entries);
    return outcome;
}
