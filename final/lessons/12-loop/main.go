// Lesson 12 puts a lock and a loop around the queue, runs step 08's server on them,
// and measures them beside package time and the finished library.
package main

import (
	"log"
	"os"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/.kit/listen"
)

func main() {
	listen.IfAsked(openServer)
	if err := demo.Run(os.Stdout, fullSize.shortTimers, fullSize.threeLibraries); err != nil {
		log.Fatal(err)
	}
}
