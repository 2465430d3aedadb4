// The exercises fail until they are solved, so they have a module of their
// own: "go test ./..." at the root does not enter it.
module example.com/timerlab/exercises/practice

go 1.27.0

require (
	example.com/timerlab v0.0.0
	github.com/google/go-cmp v0.7.0
	golang.org/x/sys v0.51.0
)

replace example.com/timerlab => ../..
