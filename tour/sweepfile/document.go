package sweepfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"example.com/hapax/internal/base/diag"
)

// A document is YAML, with the ways to walk it that give each error a position.
type document struct{ name string }

// version12 matches the directive of YAML 1.2, which the library refuses though it reads the language.
var version12 = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^%YAML +1\.2\b`) })

// decode returns the root of the only document in some text.
func (d document) decode(text []byte) (*yaml.Node, error) {
	var first, another yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(version12().ReplaceAll(text, []byte("%YAML 1.1"))))
	switch err := decoder.Decode(&first); {
	case err == io.EOF:
		return nil, diag.At(d.name, 0, 0, "the file is empty")
	case err != nil:
		return nil, diag.At(d.name, 0, 0, "%s", strings.TrimPrefix(err.Error(), "yaml: "))
	case decoder.Decode(&another) != io.EOF && (len(another.Content) == 0 || !isEmpty(another.Content[0])):
		return nil, diag.At(d.name, another.Line, 0, "a second document begins; a file holds one sweep")
	}
	return first.Content[0], d.checkNoTags(first.Content[0], exclamations(text))
}

// exclamations returns the line and column of each ! in some text.
func exclamations(text []byte) map[[2]int]bool {
	places := make(map[[2]int]bool)
	for number, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		for column, r := range []rune(line) {
			if r == '!' {
				places[[2]int{number + 1, column + 1}] = true
			}
		}
	}
	return places
}

// checkNoTags refuses a value that begins with !. YAML takes that for a tag, and
// drops it, so a condition would lose its "not". A lone ! leaves no trace in the node.
func (d document) checkNoTags(node *yaml.Node, exclamations map[[2]int]bool) error {
	tagged := node.Style&yaml.TaggedStyle != 0
	if tagged && !strings.HasPrefix(node.Tag, "!!") || !tagged && node.Kind == yaml.ScalarNode && exclamations[[2]int{node.Line, node.Column}] {
		return d.locate(node, errors.New(`YAML takes a leading ! for a tag; put the value in single quotes, or write "not"`))
	}
	for _, child := range node.Content {
		if err := d.checkNoTags(child, exclamations); err != nil {
			return err
		}
	}
	return nil
}

func (d document) words(list *yaml.Node) (words []string, err error) {
	err = d.eachItem(list, func(item *yaml.Node) error {
		if item.Kind != yaml.ScalarNode {
			return errors.New("expected a value, or a list of values")
		}
		words = append(words, item.Value)
		return nil
	})
	return words, err
}

// eachItem visits the items of a list. Anything else is a list of one.
func (d document) eachItem(node *yaml.Node, visit func(*yaml.Node) error) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode && !isEmpty(node) {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		if err := visit(resolve(item)); err != nil {
			return d.locate(item, err)
		}
	}
	return nil
}

// eachPair visits the keys and values of a map, in order. Those of a merge key (<<)
// come in its place, unless the map has them itself.
func (d document) eachPair(node *yaml.Node, visit func(key, value *yaml.Node) error) error {
	return d.eachNewPair(node, make(map[string]bool), make(map[*yaml.Node]bool), visit)
}

func (d document) eachNewPair(node *yaml.Node, taken map[string]bool, merged map[*yaml.Node]bool, visit func(key, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode {
		return errors.New(`expected "name: value"`)
	}
	if merged[node] {
		return nil // an alias may repeat a map, or lead back to it
	}
	merged[node] = true
	own := make(map[string]bool) // whether each key is new
	for pair := range slices.Chunk(node.Content, 2) {
		name := resolve(pair[0]).Value
		if _, twice := own[name]; twice {
			return d.locate(pair[0], fmt.Errorf("%s is given twice", name))
		}
		own[name], taken[name] = !taken[name], true
	}
	for pair := range slices.Chunk(node.Content, 2) {
		var err error
		if key, value := resolve(pair[0]), resolve(pair[1]); key.Tag == "!!merge" {
			err = d.eachItem(value, func(other *yaml.Node) error { return d.eachNewPair(other, taken, merged, visit) })
		} else if own[key.Value] {
			err = visit(key, value)
		}
		if err != nil {
			return d.locate(pair[0], err)
		}
	}
	return nil
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isEmpty(node *yaml.Node) bool { return node.Tag == "!!null" && node.Value == "" }

// locate gives an error the node's place, unless it has a place already.
func (d document) locate(node *yaml.Node, err error) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.File != "" {
		return err
	}
	return diag.At(d.name, node.Line, node.Column, "%v", err)
}
