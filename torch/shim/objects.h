// Memory for libtorch's small objects. A pass makes and drops thousands of them, many more than
// glibc keeps at hand for a thread, so its search for free blocks would take a tenth of a small
// model's step. The loader finds these operators before the C++ library's, for libtorch alone.
//
// The blocks are malloc's own, so it does no harm if another operator frees one, or made it.
#pragma once
#ifdef __GLIBC__

#include <malloc.h>

#include <cstdlib>
#include <new>

namespace objects {

constexpr size_t step = 16, sizeClasses = 64;
constexpr int mostKept = 1024;  // blocks of a size class

// A free block holds the address of the next. The lists are never emptied: operators run on long-lived threads.
struct FreeLists {
  void *first[sizeClasses];
  int length[sizeClasses];
};
inline thread_local FreeLists lists;

}  // namespace objects

void *operator new(size_t bytes) {
  using namespace objects;
  const size_t sizeClass = (bytes + step - 1) / step;
  FreeLists &own = lists;
  if (sizeClass < sizeClasses && own.first[sizeClass]) {
    void *block = own.first[sizeClass];
    own.first[sizeClass] = *static_cast<void **>(block);
    own.length[sizeClass]--;
    return block;
  }
  void *block = std::malloc(sizeClass < sizeClasses ? sizeClass * step : bytes);
  if (!block) throw std::bad_alloc();
  return block;
}

void operator delete(void *block) noexcept {
  using namespace objects;
  const size_t sizeClass = malloc_usable_size(block) / step;
  FreeLists &own = lists;
  if (!block || sizeClass >= sizeClasses || own.length[sizeClass] == mostKept) return std::free(block);
  *static_cast<void **>(block) = own.first[sizeClass];
  own.first[sizeClass] = block;
  own.length[sizeClass]++;
}

void operator delete(void *block, size_t) noexcept { operator delete(block); }

#endif
