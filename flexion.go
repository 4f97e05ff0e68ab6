// Package flexion learns morphological inflection (cry + V;PST → cried) from little data.
//
// [Fit] trains a [Model] on rows in memory or on files, and [Train] does so for a run's folder, which
// [Load] opens. A model predicts forms, scores given ones, and writes whole paradigms. [Evaluate]
// scores predictions, and [Fill] guesses the gaps of a paradigm table. The command line does its
// work through these same calls.
//
// A failure is an [*Error], whose Kind says what must change. What is worth knowing and stops
// nothing is a [Note].
//
// Networks need the runtime that `flexion setup` installs, or the folder named by FLEXION_RUNTIME,
// such as a checkout's third_party.
package flexion

import "github.com/flexion/flexion/internal/record"

// Version returns the release's number and date, then the build that the Go toolchain recorded, if any.
func Version() string { return record.Version() }
