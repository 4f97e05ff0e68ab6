// Command train is `flexion train`.
package main

import (
	"os"

	"github.com/flexion/flexion/internal/cli"
)

func main() { cli.Main(append([]string{"train"}, os.Args[1:]...)) }
