package junitcollision

import (
	"runtime"
	"time"
)

// pacer yields before the runtime would preempt. A goroutine that is preempted in C makes the runtime's monitor poll
// sixty times, which can add a tenth to the time of an audit.
type pacer struct{ yielded time.Time }

func (p *pacer) step() {
	if time.Since(p.yielded) > 5*time.Millisecond {
		if !p.yielded.IsZero() {
			runtime.Gosched()
		}
		p.yielded = time.Now()
	}
}
