// Lesson 12 measures the library's Loop against step 08 and package time, and
// runs a server on it.
package main

import (
	"log"
	"os"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/.kit/listen"
)

func main() {
	listen.IfAsked(openServer)
	if err := demo.Run(os.Stdout, cancels, lateness(51)); err != nil {
		log.Fatal(err)
	}
}
