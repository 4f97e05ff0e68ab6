// Package torch binds the libtorch operators that Flexion uses.
//
// All work happens inside [Run], whose [Scope] owns the tensors made in it. Operators panic on
// misuse, and Run returns that as an error. libtorch is loaded by the first Run.
package torch

/*
#cgo LDFLAGS: -ldl
#cgo noescape invoke
#cgo nocallback invoke
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include "shim/shim.h"

static flx_call_t *entry;

// Returns the shim's interface number, or -1 and the loader's message.
static int load(const char *path, char **message) {
	void *shim = dlopen(path, RTLD_LAZY);
	flx_interface_t *number = shim ? dlsym(shim, "flx_interface") : NULL;
	if (!number || !(entry = dlsym(shim, "flx_call"))) {
		*message = strdup(dlerror());
		return -1;
	}
	return number();
}

static char *invoke(uint64_t function, const uint64_t *words, int64_t length, uint64_t *results, int64_t *count) {
	return entry(function, words, length, results, count);
}

static void *pointer(uint64_t address) { return (void *)address; }
*/
import "C"

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"unsafe"
)

// The shim's functions that are not operators.
const (
	fnFind     = C.FLX_FIND
	fnFree     = C.FLX_FREE
	fnDescribe = C.FLX_DESCRIBE
	fnGrad     = C.FLX_GRAD
	fnGradMode = C.FLX_GRAD_MODE
	fnThreads  = C.FLX_THREADS
	fnSeed     = C.FLX_SEED
	fnVersion  = C.FLX_VERSION
	fnGPU      = C.FLX_GPU
)

// Error is a failure reported by libtorch, or a misuse of this package.
type Error string

func (e Error) Error() string { return "libtorch: " + string(e) }

// load opens the shim once and returns its path.
var load = sync.OnceValues(func() (string, error) {
	path, err := shimPath()
	if err != nil {
		return "", err
	}
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var message *C.char
	switch number := C.load(name, &message); number {
	case C.FLX_INTERFACE:
		return path, nil
	case -1:
		return "", fmt.Errorf("libtorch does not load (%s): %s", takeMessage(message), remedy)
	default:
		return "", fmt.Errorf("%s is from another version of Flexion (interface %d, not %d): %s",
			path, number, C.FLX_INTERFACE, remedy)
	}
})

func takeMessage(message *C.char) string {
	defer C.free(unsafe.Pointer(message))
	first, _, _ := strings.Cut(C.GoString(message), "\n")
	return first
}

// call runs a function of the shim and returns the part of results that it filled.
func call(function uint64, results []uint64, args ...any) []uint64 {
	words := make([]uint64, 0, 64)
	for _, arg := range args {
		words = encode(words, arg)
	}
	count := C.int64_t(len(results))
	message := C.invoke(C.uint64_t(function), (*C.uint64_t)(unsafe.SliceData(words)), C.int64_t(len(words)),
		(*C.uint64_t)(unsafe.SliceData(results)), &count)
	if message != nil {
		panic(Error(takeMessage(message)))
	}
	return results[:count]
}

func encode(words []uint64, arg any) []uint64 {
	switch v := arg.(type) {
	case nil:
		return append(words, C.FLX_NONE, 0)
	case *Tensor:
		if v == nil {
			return append(words, C.FLX_NONE, 0)
		}
		return append(words, C.FLX_TENSOR, v.live())
	case bool:
		if v {
			return append(words, C.FLX_BOOL, 1)
		}
		return append(words, C.FLX_BOOL, 0)
	case int:
		return append(words, C.FLX_INT, uint64(v))
	case DType:
		return append(words, C.FLX_INT, uint64(v))
	case float64:
		return append(words, C.FLX_FLOAT, math.Float64bits(v))
	case Device:
		return append(words, C.FLX_DEVICE, uint64(v.gpu()))
	case []int:
		return appendList(words, C.FLX_INTS, v, func(n int) uint64 { return uint64(n) })
	case string:
		return appendList(words, C.FLX_TEXT, []byte(v), func(b byte) uint64 { return uint64(b) })
	case []*Tensor:
		return appendList(words, C.FLX_TENSORS, v, (*Tensor).live)
	}
	panic(Error("an operator got an argument of an unsupported type"))
}

func appendList[T any](words []uint64, kind uint64, items []T, word func(T) uint64) []uint64 {
	words = append(words, kind, uint64(len(items)))
	for _, item := range items {
		words = append(words, word(item))
	}
	return words
}

// memory views n values of libtorch's memory.
func memory[T any](address uint64, n int) []T {
	return unsafe.Slice((*T)(C.pointer(C.uint64_t(address))), n)
}
