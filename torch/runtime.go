// Package torch binds the libtorch operators that Flexion uses.
//
// All work happens inside [Run], whose [Scope] owns the tensors made in it. Operators panic on
// misuse, and Run returns that as an error. libtorch is loaded by the first Run.
package torch

import (
	"fmt"
	"math"
	"sync"
	"unsafe"
)

// These constants are those of shim/shim.h.
const interfaceNumber = 2

// The kinds of argument.
const (
	argumentNone = iota
	argumentBool
	argumentInt
	argumentFloat
	argumentDevice
	argumentTensor
	argumentInts
	argumentTensors
	argumentText
)

// The shim's functions that are not operators.
const (
	fnFind = iota
	fnFree
	fnDescribe
	fnGrad
	fnGradMode
	fnThreads
	fnSeed
	fnVersion
	fnGPU
	fnCustom
	fnProduct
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
	number, err := openShim(path)
	if err != nil {
		return "", fmt.Errorf("libtorch does not load (%w): %s", err, remedy)
	}
	if number != interfaceNumber {
		return "", fmt.Errorf("%s is from another version of Flexion (interface %d, not %d): %s", path, number, interfaceNumber, remedy)
	}
	return path, nil
})

// call runs a function of the shim and returns the part of results that it filled.
func call(function uint64, results []uint64, args ...any) []uint64 {
	words := make([]uint64, 0, 64)
	for _, arg := range args {
		words = encode(words, arg)
	}
	return results[:invoke(function, words, results)]
}

func encode(words []uint64, arg any) []uint64 {
	switch v := arg.(type) {
	case nil:
		return append(words, argumentNone, 0)
	case *Tensor:
		if v == nil {
			return append(words, argumentNone, 0)
		}
		return append(words, argumentTensor, v.live())
	case bool:
		if v {
			return append(words, argumentBool, 1)
		}
		return append(words, argumentBool, 0)
	case int:
		return append(words, argumentInt, uint64(v))
	case DType:
		return append(words, argumentInt, uint64(v))
	case float64:
		return append(words, argumentFloat, math.Float64bits(v))
	case Device:
		return append(words, argumentDevice, uint64(v.gpu()))
	case []int:
		return appendList(words, argumentInts, v, func(n int) uint64 { return uint64(n) })
	case string:
		return appendList(words, argumentText, []byte(v), func(b byte) uint64 { return uint64(b) })
	case []*Tensor:
		return appendList(words, argumentTensors, v, (*Tensor).live)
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
	return unsafe.Slice((*T)(pointerTo(address)), n)
}
