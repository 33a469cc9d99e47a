// Package bridge answers the requests of the Python package, which runs this
// program as its child and talks to it over standard input and output.
//
// The protocol is private: the two sides are always of one build. Each request
// is a frame with a number, and gets one reply with the same number. Requests
// run side by side, and their replies come in any order. A request may hold
// state, which later requests name by that number and use in turn. Releasing a
// number cancels its request and closes what it holds.
package bridge

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxFrameBytes = 1 << 40
	// exitGrace is how long cancelled requests may take to clean up when the parent has gone.
	exitGrace = 2 * time.Second
)

type requestHeader struct {
	ID      uint64         `json:"id"`
	Call    string         `json:"call"`
	Args    jsontext.Value `json:"args"`
	On      uint64         `json:"on"`      // the request whose state this one uses, or 0
	Release uint64         `json:"release"` // in place of a call: the request to end
}

type replyHeader struct {
	ID     uint64 `json:"id"`
	Result any    `json:"result,omitzero"`
	Error  *fault `json:"error,omitzero"`
}

type server struct {
	handlers map[string]handler
	running  sync.WaitGroup

	mu   sync.Mutex
	live map[uint64]*request // those that are running or hold state

	writing sync.Mutex
	out     *bufio.Writer
}

// Serve answers requests until in ends or ctx does, and then closes all that they hold.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return serve(ctx, in, out, handlers())
}

func serve(ctx context.Context, in io.Reader, out io.Writer, handlers map[string]handler) error {
	s := &server{handlers: handlers, live: map[uint64]*request{}, out: bufio.NewWriter(out)}
	ctx, stop := context.WithCancelCause(ctx)
	go func() { stop(s.listen(ctx, bufio.NewReader(in))) }()
	<-ctx.Done()
	s.releaseAll()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *server) listen(ctx context.Context, in io.Reader) error {
	for {
		f, err := readFrame(in, maxFrameBytes)
		if err != nil {
			return err
		}
		var header requestHeader
		if err := json.Unmarshal(f.header, &header, jsontext.AllowInvalidUTF8(true)); err != nil {
			return err
		}
		s.mu.Lock()
		switch {
		case ctx.Err() != nil:
		case header.Release != 0:
			s.release(header.Release, func(err error) { s.reply(header.ID, nil, nil, err) })
		default:
			s.start(ctx, header, f.buffers)
		}
		s.mu.Unlock()
		runtime.Gosched() // so the request runs on this thread, without waiting for another to wake
	}
}

// start runs a request. The caller holds mu.
func (s *server) start(ctx context.Context, header requestHeader, buffers [][]byte) {
	r := &request{args: header.Args, in: buffers, owner: s.live[header.On]}
	r.ctx, r.cancel = context.WithCancel(ctx)
	done := make(chan struct{})
	r.idle = done
	var turn <-chan struct{}
	if r.owner != nil {
		turn, r.owner.idle = r.owner.idle, done
	}
	s.live[header.ID] = r
	s.running.Go(func() {
		if turn != nil {
			<-turn
		}
		result, err := s.answer(header.Call, r)
		if r.state == nil {
			r.cancel()
			s.mu.Lock()
			delete(s.live, header.ID)
			s.mu.Unlock()
		}
		s.reply(header.ID, result, r.out, err)
		r.in, r.out = nil, nil
		close(done)
	})
}

// answer calls a handler. A defect in one must not lose the state that others hold.
func (s *server) answer(call string, r *request) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = defect(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
		}
	}()
	handle, ok := s.handlers[call]
	if !ok {
		return nil, defect(fmt.Sprintf("there is no request %q", call))
	}
	return handle(r)
}

// release cancels a request, closes its state once nothing uses it, and reports
// how that went. The caller holds mu.
func (s *server) release(id uint64, report func(error)) {
	r, ok := s.live[id]
	if !ok {
		s.running.Go(func() { report(nil) })
		return
	}
	delete(s.live, id)
	r.cancel()
	idle := r.idle
	s.running.Go(func() {
		<-idle
		var err error
		if closer, ok := r.state.(io.Closer); ok {
			err = closer.Close()
		}
		report(err)
	})
}

func (s *server) releaseAll() {
	s.mu.Lock()
	for id := range s.live {
		s.release(id, func(error) {})
	}
	s.mu.Unlock()
	finished := make(chan struct{})
	go func() {
		s.running.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-time.After(exitGrace):
	}
}

func (s *server) reply(id uint64, result any, buffers [][]byte, err error) {
	var header []byte
	if err == nil {
		header, err = json.Marshal(replyHeader{ID: id, Result: result}, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	}
	if err != nil {
		header, _ = json.Marshal(replyHeader{ID: id, Error: describe(err)}, jsontext.AllowInvalidUTF8(true))
		buffers = nil
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	frame{header, buffers}.write(s.out) // fails only if the parent has gone, which listen sees too
}
