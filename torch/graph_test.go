package torch

import (
	"strings"
	"testing"
)

func TestOnlyARecordingThatCanBeEndedIsSurvived(t *testing.T) {
	ended := false
	end := func() { ended = true }
	fail := func() { panic(Error("out of memory")) }
	if err := capture(func() {}, fail, end); err == nil || !ended {
		t.Errorf("got %v, and it ended: %t", err, ended)
	}
	spoilt := attempt(func() { _ = capture(func() {}, fail, func() { panic(Error("invalidated")) }) })
	if spoilt == nil || !strings.Contains(spoilt.Error(), "out of memory; recording a CUDA graph failed") {
		t.Errorf("got %v", spoilt)
	}
}
