package treequeue

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step04-sorted-list/kit/queuetest"
	"example.com/timerlab/step05-set-and-active/kit/canceltest"
	"example.com/timerlab/step05-set-and-active/timerset"
)

func TestQueueRules(t *testing.T) { canceltest.Rules(t, New) }

func TestARunningTimerIsInNeitherContainer(t *testing.T) {
	r := queuetest.NewRig(t, New)
	var during Snapshot
	a := r.Add("A", 0, 0, func() { during = r.Queue.Snapshot() })
	r.Expect(0, "A@0s")
	check.Equal(t, "the set", timerset.Snapshot{}, during.Snapshot)
	check.Equal(t, "the batch", queuetest.Sequences(a), queuetest.Sequences(during.Expired...))
	check.Equal(t, "everything afterwards", Snapshot{}, r.Queue.Snapshot())
}
