package locktest

import (
	"runtime"
	"slices"
	"time"
)

// A stepper takes one call from Lock to Unlock to Lock. Between steps the test
// holds the mutex, and the call cannot get far.
//
// To stop a call at Lock is easy. To stop it at Unlock, we use the fairness of Go's
// mutex. Once a goroutine has waited for 1 ms and been passed over, the mutex is
// "starving": each Unlock hands it to the next in line, and yields to that
// goroutine. With GOMAXPROCS at 1, whoever unlocked stands still meanwhile.
type stepper struct {
	mu       Mutex
	returned <-chan struct{}
}

// starvation is longer than a sync.Mutex lets a goroutine wait before it turns fair.
const starvation = 1200 * time.Microsecond

// start begins the call. The caller holds mu.
func start(mu Mutex, call func()) stepper {
	return stepper{mu: mu, returned: inBackground(call)}
}

// inBackground calls f on a new goroutine, and closes the channel when f returns.
func inBackground(f func()) <-chan struct{} {
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		f()
	}()
	return returned
}

// runToLock waits until the call asks for the lock, or returns.
func (s stepper) runToLock() (returned bool) {
	for !closed(s.returned) {
		runtime.Gosched()
		if somebodyWaitsForALock() {
			return false
		}
	}
	return true
}

// runToUnlock lets the call have the lock, takes it back at the call's Unlock, and
// runs then before the call goes on. It reports false if the call returned without
// unlocking. Either way, the lock is the caller's to release.
func (s stepper) runToUnlock(then func()) (unlocked bool) {
	locked := make(chan struct{})
	done := inBackground(func() { // next in line, behind the call
		s.mu.Lock()
		close(locked)
		then()
	})
	time.Sleep(starvation)
	s.mu.Unlock()
	if s.mu.TryLock() { // The call is passed over. It wakes to find that out.
		time.Sleep(starvation)
		s.mu.Unlock()
	}
	select {
	case <-locked:
	case <-s.returned:
	}
	unlocked = true
	for !closed(locked) {
		if somebodyWaitsForALock() && !closed(locked) {
			unlocked = false
			s.mu.Unlock()
			break
		}
		runtime.Gosched()
	}
	<-done
	return unlocked
}

func somebodyWaitsForALock() bool {
	return slices.ContainsFunc(otherGoroutines(), goroutine.waitsForLock)
}

func closed(ch <-chan struct{}) bool {
	select {
	case <-ch:
		return true
	default:
		return false
	}
}
