package bridge

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/internal/base/diag"
)

// A client plays Python's part.
type client struct {
	t      *testing.T
	to     *bufio.Writer
	from   io.Reader
	lastID uint64
	hangUp func() // returns when the server has
}

type received struct {
	ID      uint64         `json:"id"`
	Result  jsontext.Value `json:"result"`
	Error   *fault         `json:"error"`
	buffers [][]byte
}

func connect(t *testing.T, handlers map[string]handler) *client {
	in, to := io.Pipe()
	from, out := io.Pipe()
	served := make(chan error, 1)
	go func() {
		served <- serve(t.Context(), in, out, handlers)
		close(served)
	}()
	return &client{t: t, to: bufio.NewWriter(to), from: from, hangUp: func() {
		to.Close()
		from.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
	}}
}

func (c *client) send(header requestHeader, buffers ...[]byte) uint64 {
	c.t.Helper()
	c.lastID++
	header.ID = c.lastID
	text, err := json.Marshal(header)
	if err == nil {
		err = frame{text, buffers}.write(c.to)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	return header.ID
}

func (c *client) receive() (r received) {
	c.t.Helper()
	f, err := readFrame(c.from, maxFrameBytes)
	if err == nil {
		err = json.Unmarshal(f.header, &r)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	r.buffers = f.buffers
	return r
}

// call makes a request on the state of another, or of none if on is 0, and waits for its reply.
func (c *client) call(on uint64, name, args string, buffers ...[]byte) received {
	c.t.Helper()
	c.send(requestHeader{On: on, Call: name, Args: jsontext.Value(args)}, buffers...)
	return c.receive()
}

type counter struct {
	count  int
	closed chan struct{}
}

func (c *counter) Close() error {
	close(c.closed)
	return nil
}

func toyHandlers(c *counter) map[string]handler {
	type none struct{}
	return map[string]handler{
		"echo": handle(func(r *request, args struct{ OneWay int }) (int, error) {
			r.out = r.in
			return args.OneWay, nil
		}),
		"wait": handle(func(r *request, _ none) (none, error) {
			<-r.ctx.Done()
			return none{}, r.ctx.Err()
		}),
		"hold": handle(func(r *request, _ none) (none, error) {
			r.state = c
			return none{}, nil
		}),
		"next": handle(func(r *request, _ none) (int, error) {
			c, err := held[*counter](r)
			if err != nil {
				return 0, err
			}
			c.count++
			return c.count, nil
		}),
		"refuse": handle(func(*request, none) (none, error) {
			return none{}, diag.At("a.txt", 2, 3, "try %v", diag.Option{Field: "OneWay", Value: "B"})
		}),
		"open":  handle(func(_ *request, args struct{ Name string }) ([]byte, error) { return os.ReadFile(args.Name) }),
		"panic": handle(func(*request, none) (none, error) { panic("oops") }),
	}
}

func TestArgumentsAndBuffersArrive(t *testing.T) {
	c := connect(t, toyHandlers(nil))
	defer c.hangUp()
	buffers := [][]byte{[]byte("abc"), {}, bytes.Repeat([]byte{7}, 100_000)}
	if r := c.call(0, "echo", `{"one_way":5}`, buffers...); string(r.Result) != "5" || !reflect.DeepEqual(r.buffers, buffers) {
		t.Errorf("got %s, %v and %d buffers", r.Result, r.Error, len(r.buffers))
	}
}

func TestFaultsHaveTheirKindAndPlace(t *testing.T) {
	c := connect(t, toyHandlers(nil))
	defer c.hangUp()
	want := fault{Kind: "input", Message: `a.txt:2:3: try one_way="B"`, File: "a.txt", Line: 2, Column: 3}
	if got := c.call(0, "refuse", `{}`).Error; *got != want {
		t.Errorf("got %+v, want %+v", *got, want)
	}
	missing, _ := json.Marshal(map[string]string{"name": filepath.Join(t.TempDir(), "missing")})
	for _, test := range []struct{ call, args, kind, message string }{
		{"panic", `{}`, "defect", "oops"},
		{"unknown", `{}`, "defect", "no request"},
		{"echo", `{"two_way":1}`, "type", `unexpected keyword argument "two_way"`},
		{"echo", `{"one_way":"x"}`, "type", "one_way has the wrong type"},
		{"echo", `{"one_way":1.5}`, "type", "one_way has the wrong type"},
		{"open", string(missing), "os", "missing"},
		{"next", `{}`, "input", "closed"},
	} {
		if got := c.call(0, test.call, test.args).Error; got == nil || got.Kind != test.kind || !strings.Contains(got.Message, test.message) {
			t.Errorf("%s %s: got %+v", test.call, test.args, got)
		}
	}
}

func TestASlowRequestHoldsUpNoOtherAndCanBeCancelled(t *testing.T) {
	c := connect(t, toyHandlers(nil))
	defer c.hangUp()
	slow := c.send(requestHeader{Call: "wait", Args: jsontext.Value(`{}`)})
	if r := c.call(0, "echo", `{"one_way":1}`); r.ID == slow {
		t.Fatal("the slow request ended by itself")
	}
	c.send(requestHeader{Release: slow})
	if r := c.receive(); r.ID != slow || r.Error == nil {
		t.Errorf("got %+v", r)
	}
}

func TestRequestsOnOneStateRunInOrder(t *testing.T) {
	state := &counter{closed: make(chan struct{})}
	c := connect(t, toyHandlers(state))
	defer c.hangUp()
	owner := c.call(0, "hold", `{}`).ID
	const n = 50
	for range n {
		c.send(requestHeader{On: owner, Call: "next", Args: jsontext.Value(`{}`)})
	}
	c.send(requestHeader{Release: owner})
	for want := 1; want <= n; want++ {
		var got int
		if r := c.receive(); json.Unmarshal(r.Result, &got) != nil || got != want || r.ID != owner+uint64(want) {
			t.Fatalf("reply %d is %+v", want, r)
		}
	}
	c.receive()
	<-state.closed
	if c.call(owner, "next", `{}`).Error == nil {
		t.Error("released state is still in use")
	}
}

func TestStateIsClosedWhenTheParentGoes(t *testing.T) {
	state := &counter{closed: make(chan struct{})}
	c := connect(t, toyHandlers(state))
	c.call(0, "hold", `{}`)
	c.hangUp()
	<-state.closed
}

func FuzzReadFrame(f *testing.F) {
	encode := func(f frame) []byte {
		var b bytes.Buffer
		f.write(bufio.NewWriter(&b))
		return b.Bytes()
	}
	f.Add(encode(frame{[]byte(`{"id":1}`), [][]byte{{1, 2}, {}}}))
	f.Add(bytes.Repeat([]byte{0xff}, 24))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := readFrame(bytes.NewReader(data), 1<<16)
		if errors.Is(err, io.EOF) != (len(data) == 0) {
			t.Fatalf("%d bytes gave %v", len(data), err)
		}
		if err == nil && !bytes.HasPrefix(data, encode(got)) {
			t.Fatalf("%q was read as %q", data, got)
		}
	})
}
