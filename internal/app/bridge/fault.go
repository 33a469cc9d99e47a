package bridge

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"syscall"

	"github.com/go-json-experiment/json"

	"example.com/hapax/internal/base/diag"
)

// A fault is an error as Python gets it. Its kind chooses the exception.
type fault struct {
	Kind    string `json:"kind"` // "input", "type", "os" or "defect"
	Message string `json:"message"`
	File    string `json:"file,omitzero"`
	Line    int    `json:"line,omitzero"`
	Column  int    `json:"column,omitzero"`
	Errno   int    `json:"errno,omitzero"`
}

// A defect is a failure of this program, and not of its input.
type defect string

func (d defect) Error() string { return string(d) }

// A typeError is an argument that has the wrong name or type.
type typeError string

func (e typeError) Error() string { return string(e) }

func describe(err error) *fault {
	f := &fault{Kind: "input", Message: diag.Spell(err, asKeyword)}
	if at, ok := errors.AsType[*diag.Error](err); ok {
		f.File, f.Line, f.Column = at.File, at.Line, at.Column
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		f.Kind, f.File = "os", path.Path
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		f.Kind, f.Errno = "os", int(errno)
	}
	if _, ok := errors.AsType[typeError](err); ok {
		f.Kind = "type"
	}
	if _, ok := errors.AsType[defect](err); ok {
		f.Kind = "defect"
	}
	return f
}

// asKeyword spells a library's option as the keyword that sets it: OneWay is one_way=.
func asKeyword(option diag.Option) string {
	keyword := option.Words('_') + "="
	if _, err := strconv.Atoi(option.Value); err == nil || option.Value == "" {
		return keyword + option.Value
	}
	return keyword + strconv.Quote(option.Value)
}

// badArgument words a failure to decode arguments for the Python user who gave them.
func badArgument(err error) error {
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	name := mismatch.JSONPointer.LastToken()
	if errors.Is(err, json.ErrUnknownName) {
		return typeError(fmt.Sprintf("unexpected keyword argument %q", name))
	}
	if mismatch.Err == nil || errors.Is(err, strconv.ErrSyntax) || errors.Is(err, strconv.ErrRange) {
		return typeError(fmt.Sprintf("%s has the wrong type: expected %v", name, mismatch.GoType))
	}
	return mismatch.Err // from the type's own UnmarshalText
}
