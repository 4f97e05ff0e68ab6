// Wraps libtorch's CUDA graphs as operators. Go numbers the sets, whose graphs share one pool of memory.
#pragma once

#include <ATen/cuda/CUDAGraph.h>
#include <c10/core/StreamGuard.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <torch/library.h>

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace graphs {

struct Set {
  at::cuda::MempoolId_t pool = at::cuda::graph_pool_handle();
  std::deque<at::cuda::CUDAGraph> graphs;
  std::optional<c10::Stream> side;  // The default stream cannot be recorded.
  std::unique_ptr<c10::StreamGuard> recording;  // The generic guard needs no link to CUDA's runtime.
};

// They are never destroyed at exit, when the driver may be gone already.
inline auto &sets = *new std::map<int64_t, Set>;
inline std::mutex lock;

inline Set &set(int64_t id) {
  std::lock_guard guard(lock);
  return sets[id];
}

inline void begin(int64_t id, int64_t gpu) {
  Set &s = set(id);
  c10::cuda::getCurrentCUDAStream(gpu).unwrap().synchronize();
  // A graph's pool cannot use the blocks that earlier runs left cached, and none can be freed during a recording.
  c10::cuda::CUDACachingAllocator::emptyCache();
  if (!s.side) s.side = c10::cuda::getStreamFromPool(false, static_cast<c10::DeviceIndex>(gpu)).unwrap();
  auto guard = std::make_unique<c10::StreamGuard>(*s.side);
  s.graphs.emplace_back().capture_begin(s.pool, cudaStreamCaptureModeThreadLocal);
  s.recording = std::move(guard);
}

inline void end(int64_t id) {
  Set &s = set(id);
  const auto guard = std::move(s.recording);  // It restores the stream even if the recording failed.
  s.graphs.back().capture_end();
}

inline void replay(int64_t id, int64_t index) { set(id).graphs.at(index).replay(); }

inline void free(int64_t id) {
  std::lock_guard guard(lock);
  sets.erase(id);
}

}  // namespace graphs

TORCH_LIBRARY(flexion, m) {
  m.def("graph_begin", &graphs::begin);
  m.def("graph_end", &graphs::end);
  m.def("graph_replay", &graphs::replay);
  m.def("graph_free", &graphs::free);
}
