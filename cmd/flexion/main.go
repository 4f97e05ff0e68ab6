// Command flexion trains and runs models of morphological inflection.
package main

import (
	"os"

	"github.com/flexion/flexion/internal/cli"
)

func main() { cli.Main(os.Args[1:]) }
