package train

import "github.com/flexion/flexion/pipeline/config"

// These follow from the history alone, so a run that is resumed stops where it would have.

// spent is the time that the recorded epochs took, in seconds.
func (t *trainer) spent() (seconds float64) {
	for _, epoch := range t.state.History {
		seconds += epoch.Seconds
	}
	return seconds
}

// leavesNoTime reports whether, after some epochs took some seconds, one more would pass the limit.
func (t *trainer) leavesNoTime(epochs int, seconds float64) bool {
	return t.Config.MaxMinutes > 0 && epochs > 0 && seconds+seconds/float64(epochs) > 60*t.Config.MaxMinutes
}

// hastened returns the step that the schedule is at. Under a time limit the rate falls with the
// clock, if that is ahead, since a model that is cut off at a high rate is a poor one.
func (t *trainer) hastened(stage config.Stage, step int) int {
	if t.Config.MaxMinutes == 0 || t.Config.Schedule == "inverse-sqrt" || len(t.state.History) == 0 {
		return step
	}
	epochs, seconds := float64(len(t.state.History)), t.spent()
	share := seconds / epochs * (float64(step) / float64(stage.PerEpoch)) / (60 * t.Config.MaxMinutes)
	return min(max(step, int(share*float64(stage.Steps))), stage.Steps)
}

// whyStop says why training ends before its last epoch, if it does.
func (t *trainer) whyStop() string {
	if t.leavesNoTime(len(t.state.History), t.spent()) {
		return "another epoch would pass the time limit"
	}
	last := t.stages[len(t.stages)-1]
	if t.Config.Patience == 0 || len(t.state.History) <= last.EpochsBefore {
		return ""
	}
	best, waited := -1.0, 0
	for _, epoch := range t.state.History[last.EpochsBefore:] {
		switch {
		case epoch.Dev == nil:
		case epoch.Dev.Accuracy > best:
			best = epoch.Dev.Accuracy
			waited = 0
		default:
			waited++
		}
	}
	if waited >= t.Config.Patience && best > 0 { // A network can take many epochs to get its first form right.
		return "dev accuracy has stopped rising"
	}
	return ""
}
