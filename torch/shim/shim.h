// The C interface between Go and libtorch. It needs none of libtorch's headers.
#ifndef FLEXION_SHIM_H
#define FLEXION_SHIM_H

#include <stdint.h>

// Raised whenever this file changes meaning, so that a stale build is refused.
#define FLX_INTERFACE 2

// Arguments are a stream of 64-bit words: a kind, then its value. A list's value is its length
// followed by its items.
enum { FLX_NONE, FLX_BOOL, FLX_INT, FLX_FLOAT, FLX_DEVICE, FLX_TENSOR, FLX_INTS, FLX_TENSORS, FLX_TEXT };

// Functions that are not operators. Any larger number is an operator's handle from FLX_FIND.
enum {
  FLX_FIND,      // (name, overload) -> operator
  FLX_FREE,      // (tensors)
  FLX_DESCRIBE,  // (tensor) -> dtype, address of the data, sizes...
  FLX_GRAD,      // (output, inputs) -> a tensor for each input, 0 where unused
  FLX_GRAD_MODE, // (bool), for the calling thread
  FLX_THREADS,   // (count), for the calling thread
  FLX_SEED,      // (device, seed)
  FLX_VERSION,   // () -> major, minor, patch, whether built with CUDA, number of GPUs
  FLX_GPU,       // (index) -> compute capability major, minor, then the name, a byte a word
  FLX_CUSTOM,    // (inputs, outputs, saved tensors, address of a flx_backward_t, its number)
  FLX_PRODUCT,   // ([rows, columns, depth, the strides of a, b and c, their addresses]) adds a·b to c
};

// A custom operator's backward pass takes over the gradients of its outputs, and writes those of its
// inputs. It returns NULL, or an error message that the caller frees.
typedef char *flx_backward_t(int64_t number, uint64_t *gradients, int64_t outputs, uint64_t *results, int64_t inputs);

// flx_call runs one function. On entry *count is the room in results; on return, the number
// written. It returns NULL, or an error message that the caller frees.
typedef char *flx_call_t(uint64_t function, const uint64_t *words, int64_t length, uint64_t *results, int64_t *count);
typedef int flx_interface_t(void);

#endif
