package tour

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
)

const mostSweepBytes = 16 << 20

// ReadSweep reads a sweep from a YAML file, or from standard input if the name
// is "-". Its keys are "axes" and the options that Sweep.Set takes. The files
// that it names are found from its own folder.
func ReadSweep(ctx context.Context, name string) (*Sweep, error) {
	in, err := stream.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	text, err := in.ReadAll(mostSweepBytes)
	if err != nil {
		return nil, err
	}
	f := sweepFile{ctx: ctx, name: in.Name, folder: filepath.Dir(name)}
	if err := f.read(text); err != nil {
		return nil, err
	}
	return &f.sweep, nil
}

type sweepFile struct {
	ctx          context.Context
	name, folder string
	sweep        Sweep
}

func (f *sweepFile) read(text []byte) error {
	var document, another yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	switch err := decoder.Decode(&document); {
	case err == io.EOF:
		return diag.At(f.name, 0, 0, "the file is empty")
	case err != nil:
		return diag.At(f.name, 0, 0, "%s", strings.TrimPrefix(err.Error(), "yaml: "))
	case decoder.Decode(&another) != io.EOF && (len(another.Content) == 0 || !isEmpty(another.Content[0])):
		return diag.At(f.name, another.Line, 0, "a second document begins; a file holds one sweep")
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return f.locate(root, errors.New(`expected keys such as "axes:" and "cost:"`))
	}
	return f.eachPair(root, func(key string, value *yaml.Node) error {
		option := strings.ReplaceAll(strings.ToLower(key), "_", "-")
		if option == "axes" {
			return f.axes(value)
		}
		return f.option(option, value)
	})
}

// axes reads a map from names to values, or a list of such maps or of axes as typed.
func (f *sweepFile) axes(node *yaml.Node) error {
	return f.eachItem(node, func(item *yaml.Node) error {
		add := func(axis Axis, err error) error {
			f.sweep.Axes = append(f.sweep.Axes, axis)
			return err
		}
		if item.Kind == yaml.ScalarNode {
			return add(ParseAxis(item.Value))
		}
		return f.eachPair(item, func(name string, values *yaml.Node) error {
			if values.Kind == yaml.ScalarNode {
				return add(parseValues(name, values.Value))
			}
			words, err := f.words(values)
			return add(List(name, words...), err)
		})
	})
}

func (f *sweepFile) option(option string, node *yaml.Node) error {
	if option == "zip" && node.Kind == yaml.SequenceNode && isGroup(node) {
		node = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}}
	}
	return f.eachItem(node, func(item *yaml.Node) error {
		switch settings := f.sweep.settings(option); {
		case item.Kind == yaml.MappingNode && settings != nil:
			return f.settings(settings, item)
		case item.Kind == yaml.SequenceNode && option == "zip":
			group, err := f.words(item)
			f.sweep.Zip = append(f.sweep.Zip, group)
			return err
		case item.Kind != yaml.ScalarNode:
			return fmt.Errorf("%q is not an option that takes this form", option)
		}
		value := item.Value
		if on := false; f.sweep.flag(option) != nil && item.Decode(&on) == nil {
			value = fmt.Sprint(on) // YAML also has yes and no
		}
		if (option == "points" || option == "skip") && !filepath.IsAbs(value) {
			value = filepath.Join(f.folder, value)
		}
		return f.sweep.Set(f.ctx, option, value)
	})
}

// isGroup tells [a, b], which is one group to zip, from a list of groups.
func isGroup(list *yaml.Node) bool {
	return len(list.Content) > 0 && list.Content[0].Kind == yaml.ScalarNode && !strings.Contains(list.Content[0].Value, ",")
}

func (f *sweepFile) settings(settings *map[string]string, node *yaml.Node) error {
	if *settings == nil {
		*settings = make(map[string]string)
	}
	return f.eachPair(node, func(axis string, value *yaml.Node) error {
		if value.Kind != yaml.ScalarNode {
			return fmt.Errorf("%s needs a single value", axis)
		}
		(*settings)[axis] = value.Value
		return nil
	})
}

func (f *sweepFile) words(list *yaml.Node) (words []string, err error) {
	err = f.eachItem(list, func(item *yaml.Node) error {
		if item.Kind != yaml.ScalarNode {
			return errors.New("expected a value, or a list of values")
		}
		words = append(words, item.Value)
		return nil
	})
	return words, err
}

// eachItem visits the items of a list. Anything else is a list of one.
func (f *sweepFile) eachItem(node *yaml.Node, visit func(*yaml.Node) error) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode && !isEmpty(node) {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		if err := visit(resolve(item)); err != nil {
			return f.locate(item, err)
		}
	}
	return nil
}

func (f *sweepFile) eachPair(node *yaml.Node, visit func(key string, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode {
		return errors.New(`expected "name: value"`)
	}
	seen := make(map[string]bool)
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		name := resolve(key).Value
		if seen[name] {
			return f.locate(key, fmt.Errorf("%s is given twice", name))
		}
		seen[name] = true
		if err := visit(name, resolve(node.Content[i+1])); err != nil {
			return f.locate(key, err)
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
func (f *sweepFile) locate(node *yaml.Node, err error) error {
	if _, located := errors.AsType[*diag.Error](err); located {
		return err
	}
	return diag.At(f.name, node.Line, node.Column, "%v", err)
}
