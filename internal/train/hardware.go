package train

import (
	"cmp"
	"runtime"

	"github.com/flexion/flexion/internal/fault"
	"github.com/flexion/flexion/nn"
	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/torch"
)

// hardware is where and how a run computes.
type hardware struct {
	device   torch.Device
	dtype    torch.DType
	threads  int
	libtorch string // its version; empty if it is not needed

	graphs, lacksGraphs bool // CUDA graphs are used, or are wanted and not built
}

func chooseHardware(cfg config.Config) (hardware, error) {
	h := hardware{threads: 1}
	if !cfg.IsNetwork() {
		return h, nil
	}
	libtorch, err := torch.Describe()
	if err != nil {
		return h, err
	}
	h.libtorch = libtorch.Version
	h.device, err = libtorch.Device(cfg.Device)
	if err != nil {
		return h, err
	}
	h.dtype, err = libtorch.Precision(cfg.Precision, h.device, nn.Of(cfg).Recurrent)
	if err != nil {
		return h, err
	}
	if h.device == torch.CPU && cfg.Precision == "auto" && cfg.Design == config.Compact {
		h.dtype = torch.Float32 // Its products are small, and its recurrence works in fp32.
	}
	if h.device == torch.CPU { // A GPU has one stream of work, and of random numbers.
		h.threads = cmp.Or(cfg.Threads, min(runtime.GOMAXPROCS(0), maxLanes*cfg.Ensemble))
	} else if cfg.CUDAGraphs {
		h.graphs = torch.HasGraphs()
		h.lacksGraphs = !h.graphs
	}
	return h, nil
}

// hardwareNotes says what keeps a run from the hardware's full speed.
func (h hardware) hardwareNotes() []fault.Note {
	if !h.lacksGraphs {
		return nil
	}
	return []fault.Note{fault.Running.At(fault.Place{},
		"training without CUDA graphs, which is slower; they need CUDA's headers: set CUDA_HOME, and run flexion setup again")}
}

// checkGraphs gives up CUDA graphs for the later stages, and says so, once a recording has failed.
func (t *trainer) checkGraphs() {
	for _, optimizer := range t.optimizers {
		if failure := optimizer.GraphFailure(); failure != nil && t.graphs {
			t.graphs = false
			t.tell(fault.Running.At(fault.Place{}, "carrying on without CUDA graphs, which is slower: %v", failure))
		}
	}
}
