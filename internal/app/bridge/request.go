package bridge

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A request is one call from Python, as its handler sees it.
type request struct {
	// ctx ends when Python gives up on the request, or else when the request
	// is answered. If the request holds state, it lasts until that is released.
	ctx context.Context
	in  [][]byte // the buffers that came with the request
	out [][]byte // the buffers to send with the result
	// state, if the handler sets it, is kept for later requests: see held.
	// If it is an io.Closer, it is closed when Python releases it or exits.
	state any

	args   jsontext.Value
	cancel context.CancelFunc
	owner  *request        // the request whose state this one uses
	idle   <-chan struct{} // closed when this request and all that use its state are done
}

// A handler answers one kind of request with a result, which is sent as JSON.
type handler func(*request) (any, error)

// handle makes a handler of a function whose arguments are a struct. Python's
// one_way sets the field OneWay, and a name that sets no field is an error.
func handle[Args, Result any](answer func(*request, Args) (Result, error)) handler {
	return func(r *request) (any, error) {
		var args Args
		if err := json.Unmarshal(r.args, &args, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)); err != nil {
			return nil, badArgument(err)
		}
		return answer(r, args)
	}
}

// held returns the state that the request was made on.
func held[State any](r *request) (state State, err error) {
	ok := false
	if r.owner != nil {
		state, ok = r.owner.state.(State)
	}
	if !ok {
		return state, errors.New("this object is closed")
	}
	return state, nil
}
