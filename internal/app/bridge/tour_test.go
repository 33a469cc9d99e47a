package bridge

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"example.com/hapax/tour"
)

// want makes a request, and checks that its result has each of some texts.
func (c *client) want(on uint64, name, args string, texts ...string) received {
	c.t.Helper()
	r := c.call(on, name, args)
	for _, text := range texts {
		if r.Error != nil || !strings.Contains(string(r.Result), text) {
			c.t.Fatalf("%s %s: got %s and %+v, want %s", name, args, r.Result, r.Error, text)
		}
	}
	return r
}

const twoByTwo = `{"sweep":{"axes":[{"name":"T","values":["2","4"]},{"name":"f","text":"a,b"}],` +
	`"settings":[{"option":"cost","axis":"f","text":"5"}]}}`

func TestPythonKnowsTheFormOfEveryOption(t *testing.T) {
	forms, _ := tourOptions(nil, struct{}{})
	for _, option := range tour.Options() {
		if forms[option.Name] == "" {
			t.Errorf("%s has no form", option.Name)
		}
	}
}

func TestAPlanAnswersUntilItIsReleased(t *testing.T) {
	c := connect(t, handlers())
	defer c.hangUp()
	plan := c.want(0, "tour.plan", twoByTwo, `"names":["T","f"],"quoted":[false,true],"size":4`).ID
	c.want(plan, "tour.points", `{"from":1,"count":9}`, `[["4","4","2"],["a","b","b"]]`)
	c.want(plan, "tour.rank", `{"point":{"T":"4.0","f":"b"}}`, "2")
	c.want(plan, "tour.score", `{}`, `"cost":7,`, `"sound":true`)
	c.want(plan, "tour.plot", `{}`, "</svg>")
	c.send(requestHeader{Release: plan})
	if c.receive(); c.call(plan, "tour.score", `{}`).Error == nil {
		t.Error("a released plan still answers")
	}
}

func TestAFaultInATableNamesItsIndex(t *testing.T) {
	c := connect(t, handlers())
	defer c.hangUp()
	r := c.call(0, "tour.plan", `{"sweep":{"settings":[{"option":"points","table":{"rows":"{\"x\":\"1\"}\n{\"y\":\"1\"}"}}]}}`)
	if r.Error == nil || !strings.HasPrefix(r.Error.Message, "points[1]: ") || r.Error.Line != 0 {
		t.Errorf("got %+v", r.Error)
	}
}

func TestARunRecordsBeforeItAnswersAndUnlocksOnRelease(t *testing.T) {
	file := filepath.Join(t.TempDir(), "r.jsonl")
	name, _ := json.Marshal(file)
	args := fmt.Sprintf(`{"results":%s}`, name)
	c := connect(t, handlers())
	defer c.hangUp()
	first, second := c.call(0, "tour.plan", twoByTwo).ID, c.call(0, "tour.plan", twoByTwo).ID

	c.want(first, "tour.run", args, `"kind":"visit","values":["2","a"],"changed":[0,1]`)
	c.call(first, "tour.next", `{"seconds":2.5}`, []byte(`{"R":1}`))
	if text, _ := os.ReadFile(file); !strings.Contains(string(text), `"seconds":2.5`) || !strings.Contains(string(text), `"output":{"R":1}`) {
		t.Errorf("the file has %s", text)
	}
	if r := c.call(second, "tour.run", args); r.Error == nil || !strings.Contains(r.Error.Message, "another run") {
		t.Errorf("a second run got %s and %+v", r.Result, r.Error)
	}
	c.send(requestHeader{Release: first})
	c.receive()

	c.want(second, "tour.run", args, `"values":["4","a"]`, `"progress":"1/4"`)
	c.want(second, "tour.next", `{"omitted":true}`, `"changed":[0,1]`, "T=4,f=a was not recorded")
	c.want(second, "tour.next", `{"failure":"no reply"}`, `"recorded":true`)
	c.want(second, "tour.next", `{}`, `"kind":"end"`)
	c.want(second, "tour.stop", `{}`, "ran 2 points, 1 failed, 1 not recorded, 1 done earlier; retry_failed=True", "T=4,f=b: no reply")
	c.want(0, "tour.results", fmt.Sprintf(`{"files":[%s]}`, name), `"header":["T","f","R","status","seconds"],"unquoted":[true,false]`)
}
