//go:build !cgo

package torch

import (
	"errors"
	"unsafe"
)

// Without cgo, as in a build for another system, the shim never opens, so nothing else here is reached.

var errNoCgo = errors.New("this Flexion was built without cgo")

func openShim(string) (int, error) { return 0, errNoCgo }

func invoke(uint64, []uint64, []uint64) int { panic(errNoCgo) }

func pointerTo(uint64) unsafe.Pointer { panic(errNoCgo) }

func differentiate([]uint64, []uint64) { panic(errNoCgo) }

func backwardEntry() int { panic(errNoCgo) }
