/* The Python face of the loops: check every buffer's type and size, and release the GIL. */

#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <string.h>

#include "kernels.h"

enum { MOST_BUFFERS = 8, BYTE_VALUES = 256 };

static const char REALS[] = "fd", INTEGERS[] = "ilq", BYTES[] = "B";

/* The buffers of one call. After a failure the rest are not asked for, and are empty. */
typedef struct {
    Py_buffer views[MOST_BUFFERS];
    int count;
} Buffers;

static void require(int holds)
{
    if (!holds && !PyErr_Occurred())
        PyErr_SetString(PyExc_ValueError, "an array has the wrong type or shape");
}

/* Take an aligned array in row order, of one or two dimensions. None gives an empty one. */
static Block take(Buffers *held, PyObject *object, const char *formats, int64_t item_size, int flags)
{
    Py_buffer *view = &held->views[held->count];
    flags |= PyBUF_C_CONTIGUOUS | PyBUF_FORMAT;
    if (object == Py_None || PyErr_Occurred() || PyObject_GetBuffer(object, view, flags) < 0)
        return (Block){0};
    held->count++;
    require(strlen(view->format) == 1 && strchr(formats, view->format[0]));
    require((view->ndim == 1 || view->ndim == 2) && (!item_size || view->itemsize == item_size));
    if (PyErr_Occurred())
        return (Block){0};
    const int64_t width = view->ndim == 2 ? view->shape[1] : 1;
    require((uintptr_t)view->buf % view->itemsize == 0 || !view->len);
    return (Block){view->shape[0], width, view->itemsize, view->buf};
}

static int64_t length(Block array)
{
    return array.rows * array.width;
}

/* Take a matrix from its three arrays. */
static SparseRows take_rows(Buffers *held, PyObject **given, int64_t columns, int64_t item_size)
{
    const Block row_ends = take(held, given[0], INTEGERS, 8, 0);
    const Block indices = take(held, given[1], INTEGERS, 4, 0);
    const Block values = take(held, given[2], REALS, item_size, 0);
    require(length(row_ends) >= 1 && length(indices) == length(values));
    require(columns >= 0 && columns <= INT32_MAX);
    return (SparseRows){
        length(row_ends) - 1, columns, length(values), row_ends.values, indices.values, values.values,
    };
}

/* Release the buffers, and return `answer` unless the call has failed. */
static PyObject *finish(Buffers *held, Outcome outcome, int64_t answer)
{
    while (held->count)
        PyBuffer_Release(&held->views[--held->count]);
    if (outcome == NO_MEMORY)
        PyErr_NoMemory();
    if (outcome == OUT_OF_RANGE)
        PyErr_SetString(PyExc_IndexError, "an index is out of range");
    return PyErr_Occurred() ? NULL : PyLong_FromLongLong(answer);
}

static PyObject *call_multiply(PyObject *module, PyObject *arguments)
{
    PyObject *given[6];
    int kind, vector_bytes;
    if (!PyArg_ParseTuple(arguments, "OOOOOiiO", &given[0], &given[1], &given[2], &given[3],
                          &given[4], &kind, &vector_bytes, &given[5]))
        return NULL;
    Buffers held = {0};
    const Block result = take(&held, given[5], REALS, 0, PyBUF_WRITABLE);
    const Block block = take(&held, given[3], REALS, result.item_size, 0);
    const Block chosen = take(&held, given[4], INTEGERS, 4, 0);
    const int64_t inputs = chosen.item_size ? length(chosen) : block.rows;
    const int64_t columns = kind == TRANSPOSED ? result.rows : inputs;
    const SparseRows matrix = take_rows(&held, given, columns, result.item_size);
    require(result.item_size && block.item_size && result.width == block.width);
    require(result.rows == (kind == PLAIN ? matrix.rows : columns));
    require(kind == PLAIN || kind == GRAM || (kind == TRANSPOSED && !chosen.item_size));
    require(kind != TRANSPOSED || block.rows == matrix.rows);

    const Product product = {matrix, block, chosen.values, kind, vector_bytes, result};
    Outcome outcome = DONE;
    if (!PyErr_Occurred()) {
        Py_BEGIN_ALLOW_THREADS
        outcome = multiply(&product);
        Py_END_ALLOW_THREADS
    }
    return finish(&held, outcome, 0);
}

static PyObject *call_multiply_dense(PyObject *module, PyObject *arguments)
{
    PyObject *given[3];
    int subtracts, vector_bytes;
    if (!PyArg_ParseTuple(arguments, "OOOpi", &given[0], &given[1], &given[2], &subtracts,
                          &vector_bytes))
        return NULL;
    Buffers held = {0};
    const Block rows = take(&held, given[0], REALS, sizeof(float), 0);
    const Block block = take(&held, given[1], REALS, sizeof(float), PyBUF_WRITABLE);
    const Block parts = take(&held, given[2], REALS, sizeof(float), PyBUF_WRITABLE);
    require(rows.width == block.rows && parts.rows == rows.rows && parts.width == block.width);
    require(parts.rows % DENSE_ROWS == 0 && parts.width % DENSE_COLUMNS == 0);
    require((vector_bytes == 32 || vector_bytes == 64) && vector_bytes <= widest_vector());

    const DenseProduct product = {rows, block, parts, subtracts, vector_bytes};
    if (!PyErr_Occurred()) {
        Py_BEGIN_ALLOW_THREADS
        multiply_dense(&product);
        Py_END_ALLOW_THREADS
    }
    return finish(&held, DONE, 0);
}

static PyObject *call_add_rows(PyObject *module, PyObject *arguments)
{
    PyObject *given[3];
    if (!PyArg_ParseTuple(arguments, "OOO", &given[0], &given[1], &given[2]))
        return NULL;
    Buffers held = {0};
    const Block total = take(&held, given[0], REALS, 0, PyBUF_WRITABLE);
    const Block rows = take(&held, given[1], INTEGERS, 4, 0);
    const Block part = take(&held, given[2], REALS, total.item_size, 0);
    require(total.item_size && length(rows) == part.rows && part.width == total.width);

    Outcome outcome = DONE;
    if (!PyErr_Occurred()) {
        Py_BEGIN_ALLOW_THREADS
        outcome = add_rows(total, rows.values, part);
        Py_END_ALLOW_THREADS
    }
    return finish(&held, outcome, 0);
}

static PyObject *call_number_chunks(PyObject *module, PyObject *arguments)
{
    PyObject *given[6];
    unsigned long long seed;
    if (!PyArg_ParseTuple(arguments, "OOOKOOO", &given[0], &given[1], &given[2], &seed, &given[3],
                          &given[4], &given[5]))
        return NULL;
    Buffers held = {0};
    const Block bytes = take(&held, given[0], BYTES, 1, 0);
    const Block text_ends = take(&held, given[1], INTEGERS, 8, 0);
    const Block table = take(&held, given[2], BYTES, 1, 0);
    const Block numbers = take(&held, given[3], INTEGERS, 4, PyBUF_WRITABLE);
    const Block chunk_ends = take(&held, given[4], INTEGERS, 8, PyBUF_WRITABLE);
    const Block distinct = take(&held, given[5], BYTES, 1, PyBUF_WRITABLE);
    const int64_t size = length(bytes), texts = length(text_ends);
    require(length(table) == BYTE_VALUES && length(chunk_ends) == texts);
    require(length(numbers) >= (size + texts) / 2 && length(distinct) >= size + texts);

    Chunking job = {
        bytes.values, size, texts, text_ends.values, table.values, seed,
        numbers.values, chunk_ends.values, distinct.values, 0,
    };
    Outcome outcome = DONE;
    if (!PyErr_Occurred()) {
        Py_BEGIN_ALLOW_THREADS
        outcome = number_chunks(&job);
        Py_END_ALLOW_THREADS
    }
    return finish(&held, outcome, job.distinct_size);
}

static PyObject *call_tally(PyObject *module, PyObject *arguments)
{
    PyObject *given[7];
    long long width;
    if (!PyArg_ParseTuple(arguments, "OOOOLOOO", &given[0], &given[1], &given[2], &given[3], &width,
                          &given[4], &given[5], &given[6]))
        return NULL;
    Buffers held = {0};
    const Block numbers = take(&held, given[0], INTEGERS, 4, 0);
    const Block text_ends = take(&held, given[1], INTEGERS, 8, 0);
    const Block chunk_columns = take(&held, given[2], INTEGERS, 4, 0);
    const Block column_ends = take(&held, given[3], INTEGERS, 8, 0);
    const Block cells = take(&held, given[4], INTEGERS, 4, PyBUF_WRITABLE);
    const Block columns = take(&held, given[5], INTEGERS, 4, PyBUF_WRITABLE);
    const Block row_ends = take(&held, given[6], INTEGERS, 4, PyBUF_WRITABLE);
    require(width >= 0 && width <= INT32_MAX && length(row_ends) == length(text_ends) + 1);
    require(length(cells) == length(columns) && length(cells) <= INT32_MAX);

    Tally job = {
        length(text_ends), length(numbers), length(column_ends) - 1, length(chunk_columns), width,
        length(cells), numbers.values, text_ends.values, chunk_columns.values, column_ends.values,
        cells.values, columns.values, row_ends.values, 0,
    };
    Outcome outcome = DONE;
    if (!PyErr_Occurred()) {
        Py_BEGIN_ALLOW_THREADS
        outcome = tally(&job);
        Py_END_ALLOW_THREADS
    }
    return finish(&held, outcome, job.entries);
}

static PyObject *call_add_product(PyObject *module, PyObject *arguments)
{
    PyObject *given[7];
    if (!PyArg_ParseTuple(arguments, "OOOOOOO", &given[0], &given[1], &given[2], &given[3],
                          &given[4], &given[5], &given[6]))
        return NULL;
    Buffers held = {0};
    const Block total = take(&held, given[0], REALS, sizeof(double), PyBUF_WRITABLE);
    const SparseRows right = take_rows(&held, given + 4, total.width, sizeof(double));
    const SparseRows left = take_rows(&held, given + 1, right.rows, sizeof(double));
    require(total.rows == left.rows);

    Outcome outcome = DONE;
    if (!PyErr_Occurred()) {
        Py_BEGIN_ALLOW_THREADS
        outcome = add_product(total, &left, &right);
        Py_END_ALLOW_THREADS
    }
    return finish(&held, outcome, 0);
}

static PyObject *call_best_matches(PyObject *module, PyObject *arguments)
{
    PyObject *given[8];
    long long columns;
    if (!PyArg_ParseTuple(arguments, "OOOOOOLOO", &given[0], &given[1], &given[2], &given[3],
                          &given[4], &given[5], &columns, &given[6], &given[7]))
        return NULL;
    Buffers held = {0};
    const SparseRows uses = take_rows(&held, given + 3, columns, sizeof(float));
    const SparseRows queries = take_rows(&held, given, uses.rows, sizeof(float));
    const Block head_starts = take(&held, given[6], REALS, 4, 0);
    const Block found = take(&held, given[7], INTEGERS, 4, PyBUF_WRITABLE);
    require(found.rows == queries.rows && found.width > 0);
    require(!head_starts.item_size || length(head_starts) == queries.rows * columns);

    Outcome outcome = DONE;
    if (!PyErr_Occurred()) {
        Py_BEGIN_ALLOW_THREADS
        outcome = best_matches(&queries, &uses, head_starts, found);
        Py_END_ALLOW_THREADS
    }
    return finish(&held, outcome, 0);
}

static PyObject *call_group_products(PyObject *module, PyObject *arguments)
{
    PyObject *given[8];
    long long columns;
    if (!PyArg_ParseTuple(arguments, "OOOOOOLOO", &given[0], &given[1], &given[2], &given[3],
                          &given[4], &given[5], &columns, &given[6], &given[7]))
        return NULL;
    Buffers held = {0};
    const SparseRows queries = take_rows(&held, given, columns, sizeof(float));
    const SparseRows rows = take_rows(&held, given + 3, columns, sizeof(float));
    const Block found = take(&held, given[6], INTEGERS, 4, 0);
    const Block grams = take(&held, given[7], REALS, 4, PyBUF_WRITABLE);
    require(found.rows == queries.rows && grams.rows == queries.rows);
    require(grams.width == (1 + found.width) * (1 + found.width));

    Outcome outcome = DONE;
    if (!PyErr_Occurred()) {
        Py_BEGIN_ALLOW_THREADS
        outcome = group_products(&queries, &rows, found, grams);
        Py_END_ALLOW_THREADS
    }
    return finish(&held, outcome, 0);
}

static PyObject *call_widest_vector(PyObject *module, PyObject *nothing)
{
    return PyLong_FromLong(widest_vector());
}

static PyMethodDef FUNCTIONS[] = {
    {"multiply", call_multiply, METH_VARARGS,
     "multiply(row_ends, indices, values, block, chosen, kind, vector_bytes, result)"},
    {"multiply_dense", call_multiply_dense, METH_VARARGS,
     "multiply_dense(rows, block, parts, subtracts, vector_bytes)"},
    {"add_rows", call_add_rows, METH_VARARGS, "add_rows(total, rows, part)"},
    {"add_product", call_add_product, METH_VARARGS,
     "add_product(total, *left, *right), with three arrays a matrix"},
    {"number_chunks", call_number_chunks, METH_VARARGS,
     "number_chunks(bytes, text_ends, table, seed, numbers, chunk_ends, distinct) -> bytes kept"},
    {"tally", call_tally, METH_VARARGS,
     "tally(numbers, text_ends, chunk_columns, column_ends, width, cells, columns, row_ends)"},
    {"best_matches", call_best_matches, METH_VARARGS,
     "best_matches(*queries, *uses, columns, head_starts, found), with three arrays a matrix"},
    {"group_products", call_group_products, METH_VARARGS,
     "group_products(*queries, *rows, columns, found, grams), with three arrays a matrix"},
    {"widest_vector", call_widest_vector, METH_NOARGS, "The processor's widest vector, in bytes."},
    {NULL},
};

static PyModuleDef MODULE = {PyModuleDef_HEAD_INIT, .m_name = "_compiled", .m_methods = FUNCTIONS};

PyMODINIT_FUNC PyInit__compiled(void)
{
    return PyModuleDef_Init(&MODULE);
}
