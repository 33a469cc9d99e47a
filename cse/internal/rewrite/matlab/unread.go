package matlab

import (
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// mention allows for whatever an unread statement may do with its variables:
// read them, and let their last digits decide something.
func (r *reader) mention(s statement) {
	const decidingSigns source.Set = " < > <= >= == ~= != ~ ! & | && || @ "
	isSmooth, subscriptEnd := true, 0
	var variables []*source.Variable
	for i := s.from; i < s.to; i++ {
		if r.Kind(i) != source.Word {
			isSmooth = isSmooth && (i < subscriptEnd || !r.Is(i, decidingSigns) && r.At(i) != ":")
			continue
		}
		v := s.workspace.variable(r.At(i))
		if v.Needed = true; i < subscriptEnd {
			v.Decide(r.horizon(s))
		} else if r.isVariable(s.workspace, r.At(i)) && (v.isDefined || !smoothOnArrays.Has(r.At(i))) {
			variables, isSmooth = append(variables, &v.Variable), isSmooth && !v.exotic.holds && !keywords.Has(r.At(i))
			if r.Is(i+1, " ( { ") {
				subscriptEnd = r.Next(i + 1)
			}
		} else {
			isSmooth = isSmooth && (r.At(i-1) == "." || isSmoothFunction(r.At(i)) && !r.functions[r.At(i)])
		}
	}
	if isSmooth && len(variables) > 1 {
		r.program.Flows = append(r.program.Flows, source.Flow{Variables: variables, Horizon: r.horizon(s)})
	}
	for i := 0; !isSmooth && i < len(variables); i++ {
		variables[i].Decide(r.horizon(s))
	}
}

// smoothOnArrays has functions whose results change little if their arguments do, or that only show them.
const smoothOnArrays source.Set = " reshape transpose inv sum dot cross diag trace det kron norm cat horzcat vertcat" +
	" size numel length disp fprintf "

func isSmoothFunction(name string) bool {
	op := functionOp(name)
	isSmooth := op != graph.None && !op.IsDecisive() && !op.Row().Domain.IsBounded()
	return isSmooth || smoothOnArrays.Has(name) || constants.Has(name)
}

func (r *reader) horizon(s statement) source.Horizon {
	if s.inLoop {
		return source.Anywhere
	}
	return source.Horizon(r.List[s.from].End)
}
