package torch

// #include <stdint.h>
import "C"

import "unsafe"

//export flexionBackward
func flexionBackward(number C.int64_t, handles *C.uint64_t, outputs C.int64_t, results *C.uint64_t, inputs C.int64_t) *C.char {
	given := unsafe.Slice((*uint64)(handles), outputs)
	if failure := runBackward(int(number), given, unsafe.Slice((*uint64)(results), inputs)); failure != "" {
		return C.CString(failure)
	}
	return nil
}
