//go:build linux

package main

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// load is what else the machine does while lateness is measured. It lasts until
// the sample's process ends.
type load struct {
	name  string
	start func()
}

var loads = []load{
	{"idle", nothing},
	{"busy processes", busyProcesses},
	busyGoroutines,
	{"garbage collection", makeGarbage},
}

func busyProcesses() {
	runtime.LockOSThread() // The children die with the thread that started them.
	for range runtime.NumCPU() {
		spin := exec.Command("sh", "-c", "while :; do :; done")
		spin.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		must(spin.Start())
	}
}

var busyGoroutines = load{"busy goroutines", spinOnEveryP}

func spinOnEveryP() {
	var spins atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for {
				spins.Add(1)
			}
		}()
	}
}

// makeGarbage has one goroutine replace a 32 MB heap of pointers, without pause.
func makeGarbage() {
	live := make([]*[8]*int, 1<<19)
	go func() {
		for i := 0; ; i = (i + 1) % len(live) {
			live[i] = new([8]*int)
		}
	}()
}

// chain returns the median and p99 lateness of 200 µs timers, each set by the
// callback of the one before, over a second.
func chain(name string, l load) []float64 {
	const delay = 200 * time.Microsecond
	after := waitOnTimerfd
	if name != nameTimerfd {
		// Each link takes a handle of its own: a callback can run before the
		// add that set it has stored its handle.
		t := libraries[name](int(time.Second/delay) + 2)
		link := uint32(0)
		after = func(d time.Duration, fn func()) {
			link++
			t.add(link, d, fn)
		}
	}
	l.start()
	late := make([]float64, 0, time.Second/delay)
	done := make(chan struct{})
	end := time.Now().Add(time.Duration(scaled(1000)) * time.Millisecond)
	var set time.Time
	var next func()
	next = func() {
		late = append(late, microseconds(time.Since(set)-delay))
		set = time.Now()
		if set.Before(end) {
			after(delay, next)
		} else {
			close(done)
		}
	}
	set = time.Now()
	after(delay, next)
	<-done
	return []float64{quantile(late, 0.5), quantile(late, 0.99)}
}

// bareTimerfd is the least that muduo's design can do: one timerfd in one epoll.
var bareTimerfd = sync.OnceValues(func() (fd int, callback *atomic.Pointer[func()]) {
	epoll := get(unix.EpollCreate1(unix.EPOLL_CLOEXEC))
	fd = get(unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC))
	callback = new(atomic.Pointer[func()])
	must(unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN}))
	go func() {
		runtime.LockOSThread()
		events := make([]unix.EpollEvent, 1)
		count := make([]byte, 8)
		for {
			if _, err := unix.EpollWait(epoll, events, -1); !errors.Is(err, unix.EINTR) {
				must(os.NewSyscallError("epoll_wait", err))
				get(unix.Read(fd, count))
				(*callback.Load())()
			}
		}
	}()
	return fd, callback
})

func waitOnTimerfd(d time.Duration, fn func()) {
	fd, callback := bareTimerfd()
	callback.Store(&fn)
	must(unix.TimerfdSettime(fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}, nil))
}

// beat returns the worst lateness of a 1 ms beat while n timeouts, all pushed
// back by an hour, pass the deadlines that they first had.
func beat(name string, _ pattern, n int) []float64 {
	const timeout, period = time.Second, time.Millisecond
	t := libraries[name](n + 2)
	start := time.Now()
	for i := range uint32(n) {
		t.add(i, timeout, nothing)
	}
	end := time.Now().Add(timeout + 100*time.Millisecond)
	for i := range uint32(n) {
		t.move(i, time.Hour)
	}
	runtime.GC()
	time.Sleep(time.Until(start.Add(timeout - 100*time.Millisecond)))

	var worst time.Duration
	var next func()
	var mu sync.Mutex // Package time runs each callback on a new goroutine.
	done := make(chan struct{})
	set := time.Now()
	next = func() {
		late := time.Since(set) - period
		mu.Lock()
		defer mu.Unlock()
		worst = max(worst, late)
		set = time.Now()
		if set.Before(end) {
			t.add(uint32(n), period, next)
		} else {
			close(done)
		}
	}
	t.add(uint32(n+1), period, next)
	<-done
	return []float64{microseconds(worst)}
}
