// Calls libtorch's operators by name through its dispatcher, so that each is declared only in Go.
#include "shim.h"

#include "objects.h"
#include "pool.h"
#ifdef FLX_GRAPHS
#include "graphs.h"
#endif

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/native/CPUBlas.h>
#include <c10/core/GradMode.h>
#include <dlfcn.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/functions/utils.h>
#include <torch/version.h>

#include <cstring>
#include <mutex>

static_assert(TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR >= 210, "Flexion needs libtorch 2.10 or later");

namespace {

using Stack = std::vector<c10::IValue>;
using Impl = c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;

// Go holds one reference to each tensor that it has a handle for.
at::Tensor borrow(uint64_t handle) { return at::Tensor(Impl::reclaim_copy(reinterpret_cast<c10::TensorImpl *>(handle))); }

c10::Device device(int64_t gpu) { return gpu < 0 ? c10::Device(c10::kCPU) : c10::Device(c10::kCUDA, gpu); }

Stack decode(const uint64_t *word, const uint64_t *end) {
  Stack stack;
  stack.reserve(16);
  while (word < end) {
    const uint64_t kind = *word++, value = *word++;
    switch (kind) {
    case FLX_NONE: stack.emplace_back(); break;
    case FLX_BOOL: stack.emplace_back(value != 0); break;
    case FLX_INT: stack.emplace_back(static_cast<int64_t>(value)); break;
    case FLX_FLOAT: stack.emplace_back(c10::bit_cast<double>(value)); break;
    case FLX_DEVICE: stack.emplace_back(device(value)); break;
    case FLX_TENSOR: stack.emplace_back(borrow(value)); break;
    case FLX_INTS: stack.emplace_back(std::vector<int64_t>(word, word + value)); word += value; break;
    case FLX_TEXT: stack.emplace_back(std::string(word, word + value)); word += value; break;
    case FLX_TENSORS: {
      c10::List<at::Tensor> list;
      for (uint64_t i = 0; i < value; i++) list.push_back(borrow(*word++));
      stack.emplace_back(std::move(list));
      break;
    }
    default: TORCH_CHECK(false, "unknown kind of argument ", kind);
    }
  }
  return stack;
}

struct Results {
  uint64_t *words;
  int64_t room, count = 0;

  void add(uint64_t word) {
    TORCH_CHECK(count < room, "too many results");
    words[count++] = word;
  }
  void give(at::Tensor tensor) { add(tensor.defined() ? reinterpret_cast<uint64_t>(tensor.unsafeReleaseTensorImpl()) : 0); }
};

void callOperator(const c10::OperatorHandle &op, Stack &stack, Results &results) {
  const auto &arguments = op.schema().arguments();
  TORCH_CHECK(stack.size() <= arguments.size(), "too many arguments for ", op.schema());
  for (size_t i = stack.size(); i < arguments.size(); i++) {
    TORCH_CHECK(arguments[i].default_value(), "too few arguments for ", op.schema());
    stack.push_back(*arguments[i].default_value());
  }
  op.callBoxed(stack);
  for (auto &value : stack) {
    if (value.isTensorList()) {
      for (auto &tensor : value.toTensorVector()) results.give(std::move(tensor));
    } else {
      results.give(std::move(value).toTensor());
    }
  }
}

// Wraps a backward pass that is written in Go.
struct Custom final : torch::autograd::Node {
  flx_backward_t *backward;
  int64_t number;
  std::vector<at::Tensor> saved;

  torch::autograd::variable_list apply(torch::autograd::variable_list &&gradients) override {
    std::vector<uint64_t> given(gradients.size()), taken(num_outputs());
    Results handles{given.data(), static_cast<int64_t>(given.size())};
    for (auto &gradient : gradients) handles.give(std::move(gradient));
    const std::unique_ptr<char, decltype(&std::free)> failure(backward(number, given.data(), given.size(), taken.data(), taken.size()), std::free);
    TORCH_CHECK(!failure, failure.get());
    torch::autograd::variable_list results;
    for (auto handle : taken) results.emplace_back(Impl::reclaim(reinterpret_cast<c10::TensorImpl *>(handle)));
    return results;
  }
  void release_variables() override { saved.clear(); }
};

void attachCustom(const Stack &stack) {
  std::shared_ptr<Custom> node(new Custom, torch::autograd::deleteNode);
  node->set_next_edges(torch::autograd::collect_next_edges(stack.at(0).toTensorVector()));
  node->backward = reinterpret_cast<flx_backward_t *>(stack.at(3).toInt());
  node->number = stack.at(4).toInt();
  // An output owns the node, so the node may own only its memory.
  for (const auto &tensor : stack.at(2).toTensorVector()) node->saved.push_back(tensor.tensor_data());
  torch::autograd::set_history(stack.at(1).toTensorVector(), node);
}

void addProduct(const int64_t *n) {
  const auto at = [n](int i) { return reinterpret_cast<float *>(n[i]); };
  at::native::cpublas::brgemm(n[0], n[1], n[2], n[3], n[4], n[5], true, at(6), at(7), at(8), false);
}

// Asks the driver, whose interface is stable, so that no CUDA header is needed to build.
void describeGPU(int index, Results &results) {
  static void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  TORCH_CHECK(driver, "the NVIDIA driver is not installed");
  auto init = reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"));
  auto get = reinterpret_cast<int (*)(int *, int)>(dlsym(driver, "cuDeviceGet"));
  auto attribute = reinterpret_cast<int (*)(int *, int, int)>(dlsym(driver, "cuDeviceGetAttribute"));
  auto getName = reinterpret_cast<int (*)(char *, int, int)>(dlsym(driver, "cuDeviceGetName"));
  constexpr int capabilityMajor = 75, capabilityMinor = 76;
  int gpu, major, minor;
  char name[100] = {};
  TORCH_CHECK(init && get && attribute && getName && !init(0) && !get(&gpu, index) && !attribute(&major, capabilityMajor, gpu) &&
                  !attribute(&minor, capabilityMinor, gpu) && !getName(name, sizeof name - 1, gpu),
              "the NVIDIA driver does not describe GPU ", index);
  results.add(major);
  results.add(minor);
  for (const char *c = name; *c; c++) results.add(*c);
}

// cuDNN warns at every call that it copies an LSTM's weights, with advice meant for Python.
struct Warnings final : c10::WarningHandler {
  void process(const c10::Warning &warning) override {
    if (warning.msg().find("flatten_parameters") == std::string::npos) c10::WarningHandler::process(warning);
  }
};

void call(uint64_t function, Stack stack, Results &results) {
  static std::mutex settings;
  switch (function) {
  case FLX_FIND:
    return results.add(reinterpret_cast<uint64_t>(new c10::OperatorHandle(
        c10::Dispatcher::singleton().findSchemaOrThrow(stack.at(0).toStringRef().c_str(), stack.at(1).toStringRef().c_str()))));
  case FLX_FREE:
    for (const auto &tensor : stack.at(0).toTensorVector()) Impl::reclaim(tensor.unsafeGetTensorImpl());
    return;
  case FLX_DESCRIBE: {
    const auto &tensor = stack.at(0).toTensor();
    results.add(static_cast<uint64_t>(tensor.scalar_type()));
    results.add(tensor.is_cpu() && tensor.is_contiguous() ? reinterpret_cast<uint64_t>(tensor.data_ptr()) : 0);
    for (auto size : tensor.sizes()) results.add(size);
    return;
  }
  case FLX_GRAD:
    for (auto &gradient : torch::autograd::grad({stack.at(0).toTensor()}, stack.at(1).toTensorVector(), {}, false, false, true))
      results.give(std::move(gradient));
    return;
  case FLX_GRAD_MODE:
    Pool::expect(stack.at(0).toBool());
    return c10::GradMode::set_enabled(stack.at(0).toBool());
  case FLX_THREADS: {
    std::lock_guard lock(settings);
    c10::WarningUtils::set_warning_handler(new Warnings);
    at::globalContext().setFlushDenormal(true);  // Denormal arithmetic is slow on many CPUs.
    at::globalContext().setAllowTF32CuDNN(false);  // Or an LSTM's fp32 would keep 10 bits on newer cards.
    at::internal::lazy_init_num_threads();       // Or it would run later and take another thread's count.
    return at::set_num_threads(stack.at(0).toInt());
  }
  case FLX_SEED: {
    auto generator = at::globalContext().defaultGenerator(stack.at(0).toDevice());
    std::lock_guard lock(generator.mutex());
    return generator.set_current_seed(stack.at(1).toInt());
  }
  case FLX_VERSION:
    for (int part : {TORCH_VERSION_MAJOR, TORCH_VERSION_MINOR, TORCH_VERSION_PATCH}) results.add(part);
    results.add(at::detail::getCUDAHooks().hasCUDART());
    return results.add(at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount() : 0);
  case FLX_GPU:
    return describeGPU(stack.at(0).toInt(), results);
  case FLX_CUSTOM:
    return attachCustom(stack);
  case FLX_PRODUCT:
    return addProduct(stack.at(0).toDimVector().data());
  default:
    return callOperator(*reinterpret_cast<c10::OperatorHandle *>(function), stack, results);
  }
}

__attribute__((constructor)) void setUpMemory() {
  c10::SetCPUAllocator(new Pool, 1);
#ifdef __GLIBC__
  mallopt(M_MXFAST, 0);  // An operator's small blocks would be gathered up again at each larger one.
#endif
}

}  // namespace

extern "C" int flx_interface(void) { return FLX_INTERFACE; }

extern "C" char *flx_call(uint64_t function, const uint64_t *words, int64_t length, uint64_t *out, int64_t *count) {
  try {
    Results results{out, *count};
    call(function, decode(words, words + length), results);
    *count = results.count;
    return nullptr;
  } catch (const c10::Error &error) {
    return strdup(error.what_without_backtrace());
  } catch (const std::exception &error) {
    return strdup(error.what());
  } catch (...) {
    return strdup("unknown C++ exception");
  }
}
