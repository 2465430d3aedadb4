// Lesson 13 measures what the finished library adds to that of lessons 10 to 12.
package main

import "example.com/timerlab/.kit/demo"

func main() { demo.Main(sparseTimers(2_500), crowdedBucket(1_000_000), idleSet) }
