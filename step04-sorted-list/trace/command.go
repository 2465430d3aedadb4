package trace

import (
	"fmt"
	"io"
	"os"
)

// Main is the main function of a step's demo.
func Main(record func() (Recording, error), demo func(io.Writer, Recording) error) {
	rec, err := record()
	if err == nil {
		err = demo(os.Stdout, rec)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
