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

// This is invoke for the one function that can call back into Go.
static char *differentiate(const uint64_t *words, int64_t length, uint64_t *results, int64_t *count) {
	return entry(FLX_GRAD, words, length, results, count);
}

extern flx_backward_t flexionBackward;
static uint64_t backward_entry(void) { return (uint64_t)flexionBackward; }

static void *pointer(uint64_t address) { return (void *)address; }
*/
import "C"

import (
	"errors"
	"strings"
	"unsafe"
)

// This compiles only while runtime.go numbers things as shim.h does.
var _ = [1]bool{}[(interfaceNumber^C.FLX_INTERFACE)|(argumentText^C.FLX_TEXT)|(fnProduct^C.FLX_PRODUCT)]

// openShim returns the shim's interface number.
func openShim(path string) (int, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var message *C.char
	number := C.load(name, &message)
	if number == -1 {
		return 0, errors.New(takeMessage(message))
	}
	return int(number), nil
}

func takeMessage(message *C.char) string {
	defer C.free(unsafe.Pointer(message))
	first, _, _ := strings.Cut(C.GoString(message), "\n")
	return first
}

// invoke returns the number of results.
func invoke(function uint64, words, results []uint64) int {
	count := C.int64_t(len(results))
	arguments, written := (*C.uint64_t)(unsafe.SliceData(words)), (*C.uint64_t)(unsafe.SliceData(results))
	message := C.invoke(C.uint64_t(function), arguments, C.int64_t(len(words)), written, &count)
	if message != nil {
		panic(Error(takeMessage(message)))
	}
	return int(count)
}

func pointerTo(address uint64) unsafe.Pointer { return C.pointer(C.uint64_t(address)) }

// differentiate is invoke for fnGrad.
func differentiate(words, results []uint64) {
	count := C.int64_t(len(results))
	arguments, written := (*C.uint64_t)(unsafe.SliceData(words)), (*C.uint64_t)(unsafe.SliceData(results))
	if message := C.differentiate(arguments, C.int64_t(len(words)), written, &count); message != nil {
		panic(Error(takeMessage(message)))
	}
}

func backwardEntry() int { return int(C.backward_entry()) }
