package record

import "runtime/debug"

// Release names this one, as the first heading of the changelog does.
const Release = "0.5.0 (2027-01-08)"

// Version returns the release's name, then the commit that the Go toolchain recorded, if any.
func Version() string {
	const module = "github.com/flexion/flexion"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return Release + ", build " + m.Version
			}
		}
	}
	return Release
}
