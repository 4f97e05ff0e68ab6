version: "2"
linters:
  default: standard
  enable: [misspell, nilerr, revive, unconvert, unparam]
  settings:
    errcheck:
      # Files opened only for reading, and messages that have nowhere else to go.
      exclude-functions: [(*os.File).Close, (io.Closer).Close, fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.RemoveAll]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
