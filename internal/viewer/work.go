package viewer

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// workList is the long jobs that are running, for the page to show and cancel.
type workList struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	// news goes up whenever there is more to show on the timeline.
	news atomic.Int64

	mu    sync.Mutex
	jobs  []*job
	last  int
	retry []func()
}

type job struct {
	id     int
	label  string
	total  int64 // 0 if not known
	done   atomic.Int64
	cancel context.CancelCauseFunc
}

// progress tells how much of a job's total is done.
type progress func(done int64)

func newWorkList(ctx context.Context) *workList {
	w := new(workList)
	w.ctx, w.cancel = context.WithCancel(ctx)
	return w
}

func (w *workList) stop() {
	w.cancel()
	w.running.Wait()
}

// track runs a job. Its context outlives a job that ends well, since what it has
// opened may keep that.
func track[T any](ctx context.Context, w *workList, label string, total int64, work func(context.Context, progress) (T, error)) (T, error) {
	j := &job{label: label, total: total}
	ctx, j.cancel = context.WithCancelCause(ctx)
	w.mu.Lock()
	w.last++
	j.id, w.jobs = w.last, append(w.jobs, j)
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.jobs = slices.DeleteFunc(w.jobs, func(other *job) bool { return other == j })
	}()
	value, err := work(ctx, j.done.Store)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return value, err
}

type jobStatus struct {
	ID    int    `json:"id"`
	Label string `json:"label"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

func (w *workList) status() []jobStatus {
	w.mu.Lock()
	defer w.mu.Unlock()
	list := []jobStatus{}
	for _, j := range w.jobs {
		list = append(list, jobStatus{j.id, j.label, j.done.Load(), j.total})
	}
	return list
}

func (w *workList) cancelJob(id int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, j := range w.jobs {
		if j.id == id {
			j.cancel(fmt.Errorf("cancelled: %s", j.label))
		}
	}
}

// onRetry keeps forget until the user asks to try again.
func (w *workList) onRetry(forget func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.retry = append(w.retry, forget)
}

func (w *workList) retryFailed() {
	w.mu.Lock()
	forgets := w.retry
	w.retry = nil
	w.mu.Unlock()
	for _, forget := range forgets {
		forget()
	}
}

// lazy is a job that runs once, when first needed, whoever stops waiting for it.
// A failure stands until the user asks to try again.
type lazy[T any] struct {
	work    *workList
	make    func() (T, error)
	attempt atomic.Pointer[attempt[T]]
}

type attempt[T any] struct {
	done  chan struct{}
	value T
	err   error
}

func newLazy[T any](w *workList, label string, total int64, work func(context.Context, progress) (T, error)) *lazy[T] {
	return &lazy[T]{work: w, make: func() (T, error) { return track(w.ctx, w, label, total, work) }}
}

func (l *lazy[T]) start() *attempt[T] {
	for {
		if a := l.attempt.Load(); a != nil {
			return a
		}
		if a := (&attempt[T]{done: make(chan struct{})}); l.attempt.CompareAndSwap(nil, a) {
			l.work.running.Go(func() {
				if a.value, a.err = l.make(); a.err != nil {
					l.work.onRetry(func() { l.attempt.Store(nil) })
				}
				close(a.done)
				l.work.news.Add(1)
			})
		}
	}
}

func (l *lazy[T]) get(ctx context.Context) (value T, err error) {
	a := l.start()
	select {
	case <-a.done:
		return a.value, a.err
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}

// peek returns the value if it has been made, and starts nothing.
func (l *lazy[T]) peek() (value T, ok bool) {
	if a := l.attempt.Load(); a != nil {
		select {
		case <-a.done:
			return a.value, a.err == nil
		default:
		}
	}
	return value, false
}
