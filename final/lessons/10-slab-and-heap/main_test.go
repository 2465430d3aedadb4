package main

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestOnlyTheStepsAllocate(t *testing.T) {
	check.Prints(t, churn(10, 100), "step 06 ~ ~ 2", "step 09 ~ ~ 2", "slab and heap ~ ~ 0")
}

func TestOnlyTheStepsLoseABatchToAPanic(t *testing.T) {
	check.Prints(t, panics, "step 06 starts A B", "step 09 starts A B", "slab and heap starts A B C")
}
