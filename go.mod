module example.com/timerlab

go 1.27.0

require (
	github.com/google/go-cmp v0.7.0
	golang.org/x/sys v0.51.0
)
