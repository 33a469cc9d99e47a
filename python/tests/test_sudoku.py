"""hapax.sudoku."""

import json
import math
import pathlib
import subprocess

import hapax
import numpy as np
import pandas as pd
import pytest
from hapax import sudoku
from hapax._child import PROGRAM

EXAMPLES = pathlib.Path(__file__).parents[2] / "examples"
TRAIN, TEST = (list(pd.read_csv(EXAMPLES / name, dtype=str)["puzzle"]) for name in ("train.csv", "test.csv"))
SMALL = ["1..4.4....4.4.23", "1..............2"]
MEDIUM = ["123456456123231564564231312645" + "6.5..2", "1" + "." * 34 + "2"]
CLASH = "11" + "." * 79


def command(puzzles, *words):
    text = "".join(f"{puzzle}\n" for puzzle in puzzles)
    ended = subprocess.run([PROGRAM, "sudoku", *words], input=text, capture_output=True, text=True, check=False)
    assert ended.returncode < 2, ended.stderr
    return ended.stdout.splitlines()


def digits(puzzles):
    return np.array([[int(cell) for cell in puzzle.replace(".", "0")] for puzzle in puzzles])


@pytest.mark.parametrize("puzzles", [TRAIN, SMALL, MEDIUM], ids=["9", "4", "6"])
@pytest.mark.parametrize(
    "name, options, flags",
    [
        ("canon", {}, ""),
        ("canon", {"form": "pattern"}, "--form pattern"),
        ("shuffle", {"seed": 2**63 + 5, "copies": np.int64(3)}, f"--seed {2**63 + 5} --copies 3"),
    ],
)
def test_answers_are_the_commands(puzzles, name, options, flags):
    want, function = command(puzzles, name, *flags.split()), getattr(sudoku, name)
    assert function(puzzles, **options) == want
    side = math.isqrt(len(puzzles[0]))
    for shape in (-1, side * side), (-1, side, side):
        assert np.array_equal(function(digits(puzzles).reshape(shape), **options), digits(want).reshape(shape))


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "u4", "i8", "f4"])
def test_arrays_keep_their_type_and_may_have_any_strides(dtype):
    grids = digits(TRAIN).astype(dtype).reshape(-1, 9, 9)
    view = grids.transpose(0, 2, 1)[::-2]
    view.flags.writeable = False
    solved = sudoku.solve(view)
    assert solved.dtype == grids.dtype and solved.flags.writeable
    assert np.array_equal(solved, digits(command(TRAIN, "solve")).reshape(-1, 9, 9).transpose(0, 2, 1)[::-2])


def test_answers_come_in_kind():
    want = command(TRAIN[:2], "canon")
    assert sudoku.canon(TRAIN[0]) == want[0]
    assert sudoku.canon(iter(TRAIN[:2])) == sudoku.canon(tuple(TRAIN[:2])) == want
    for dtype in "USO":
        forms = sudoku.canon(np.array(TRAIN[:2], dtype))
        assert forms.dtype.kind == dtype and list(forms.astype(str)) == want
    column = pd.Series(TRAIN[:2], index=["x", "y"], name="quiz")
    assert sudoku.canon(column).equals(pd.Series(want, index=["x", "y"]))
    assert list(sudoku.shuffle(column, copies=2).index) == list("xxyy")
    assert sudoku.solve(column, count=2).to_dict() == {"x": 1, "y": 1}
    for shape in (81,), (9, 9):
        grid, form = digits(TRAIN)[0].reshape(shape), digits(want)[0].reshape(shape)
        assert sudoku.canon(grid).tolist() == sudoku.canon(grid.tolist()) == form.tolist()
        assert sudoku.canon(pd.Series([grid]))[0].tolist() == form.tolist()
        assert sudoku.shuffle(grid, copies=2).shape == (2, *shape)
    assert np.array_equal(sudoku.canon(pd.DataFrame(digits(TRAIN[:2]))), digits(want))


def test_each_string_is_one_puzzle_however_it_is_spelt():
    puzzle, solution = TRAIN[0], sudoku.solve(TRAIN[0])
    drawn = "\n".join(command([puzzle], "convert", "--to", "grid"))
    spellings = [puzzle, solution, f" {puzzle}\r\n", drawn, ",".join(puzzle.replace(".", "0")), puzzle.encode()]
    assert sudoku.solve(spellings) == [solution] * 6
    assert list(sudoku.dedupe(spellings)) == [0, 1]


def test_other_spellings_keep_their_places_across_batches():
    puzzles = sudoku.shuffle(TRAIN, copies=120)
    spelt = [puzzle.replace(".", "-") if i % 3 else puzzle for i, puzzle in enumerate(puzzles)]
    assert sudoku.solve(spelt) == sudoku.solve(puzzles)


def test_no_puzzles_have_no_answers():
    assert sudoku.canon([]) == sudoku.shuffle([]) == []
    assert sudoku.solve(np.zeros((0, 9, 9), int)).shape == (0, 9, 9)
    assert len(sudoku.dedupe([])) == len(sudoku.audit([])) == len(sudoku.audit(TRAIN, [])) == 0
    twice = TRAIN[:1] * 2
    assert len(sudoku.audit([], twice)) == sudoku.audit([], twice).counts["identical"] == 0
    assert list(sudoku.dedupe(twice, against=[])) == [0]


def test_a_large_array_with_a_channel():
    grids = np.tile(digits(TRAIN).reshape(-1, 9, 9, 1).astype(np.int16), (900, 1, 1, 1))
    forms = sudoku.canon(grids)
    assert forms.dtype == grids.dtype and forms.shape == grids.shape
    assert (forms.reshape(900, -1, 81) == sudoku.canon(digits(TRAIN)).reshape(-1, 81)).all()
    grids[-1, 0, 0] = 257
    with pytest.raises(hapax.InputError, match=rf"^puzzles\[{len(grids) - 1}\]: .*not a digit"):
        sudoku.canon(grids)


def test_a_file_is_not_taken_for_a_puzzle():
    with pytest.raises(TypeError, match="not a file"):
        sudoku.dedupe(str(EXAMPLES / "train.csv"))


def test_improper_puzzles():
    puzzles = ["12....3.........", *SMALL]
    assert sudoku.solve(puzzles) == ["unsolvable", "1234341223414123", "ambiguous"]
    assert list(sudoku.solve(puzzles, count=2)) == [0, 1, 2] and sudoku.solve(SMALL[0], count=9) == 1
    with pytest.warns(UserWarning, match="1 unsolvable, 1 ambiguous"):
        assert sudoku.solve(digits(puzzles)).any(axis=1).tolist() == [False, True, False]
    with pytest.raises(hapax.InputError, match=r"^puzzles\[1\]: this puzzle is ambiguous"):
        sudoku.canon(SMALL, form="solution")
    with pytest.warns(UserWarning, match="skipped 2 bad records"):
        assert [form is None for form in sudoku.canon(puzzles, form="solution", skip_invalid=True)] == [1, 0, 1]


@pytest.mark.parametrize("by", ["puzzle", "solution"])
def test_dedupe_keeps_what_the_command_does(by):
    puzzles = TEST + TRAIN
    assert [puzzles[i] for i in sudoku.dedupe(puzzles, by=by)] == command(puzzles, "dedupe", "--by", by)
    kept = sudoku.dedupe(digits(TRAIN), by=by, against=TEST, memory="1MB")
    assert [TRAIN[i] for i in kept] == command(TRAIN, "dedupe", "--by", by, "--against", EXAMPLES / "test.csv")


def test_audit_finds_what_the_command_does(tmp_path):
    (counts,) = command(TEST, "audit", EXAMPLES / "train.csv", "-", "--json", "--pairs", tmp_path / "pairs.csv")
    pairs = pd.read_csv(tmp_path / "pairs.csv")
    for audit in sudoku.audit(TRAIN, digits(TEST)), sudoku.audit(TEST, against=TRAIN):
        assert audit.counts == {**json.loads(counts), "skipped": 0} and len(audit) == 4
        assert (list(audit.a + 1), list(audit.b + 1)) == (list(pairs.record_a), list(pairs.record_b))
        assert (list(audit.relation), audit.transform) == (list(pairs.relation), list(pairs["transform"]))
        assert list(pd.DataFrame(audit.pairs).iloc[0][:3]) == [audit.a[0], audit.b[0], audit.relation[0]]


@pytest.mark.filterwarnings("ignore:skipped")
def test_puzzles_that_are_left_out_shift_no_index():
    puzzles = [None, TRAIN[0], "puzzle", SMALL[0], sudoku.shuffle(TRAIN[0]), CLASH, TRAIN[1], math.nan]
    options = {"skip_invalid": True, "size": 9}
    first, second = sudoku.canon(TRAIN[:2])
    assert sudoku.canon(puzzles, **options) == [None, first, None, None, first, None, second, None]
    assert list(sudoku.solve(puzzles, count=2, **options)) == [-1, 1, -1, -1, 1, -1, 1, -1]
    assert list(sudoku.dedupe(puzzles, **options)) == [1, 6]
    audit = sudoku.audit(puzzles, **options)
    assert (list(audit.a), list(audit.b), audit.counts["skipped"]) == ([1], [4], 4)
    # A bad puzzle still has its turn, so its solution does not put the others out of step.
    disguised = sudoku.shuffle([CLASH, TRAIN[0]], copies=2, skip_invalid=True)
    assert disguised == [None, None, *sudoku.shuffle([TRAIN[1], TRAIN[0]], copies=2)[2:]]


@pytest.mark.parametrize(
    "puzzles, message",
    [
        ([TRAIN[0], CLASH], r"^puzzles\[1\]: .*r1c2"),
        (digits([TRAIN[0], CLASH]), r"^puzzles\[1\]: .*r1c2"),
        ([TRAIN[0][1:]], "found 80 cells"),
        ([""], r"^puzzles\[0\]"),
        ([TRAIN[0] + "\0" + TRAIN[1]], r"^puzzles\[0\]"),
        ([TRAIN[0] + "\n" + TRAIN[1]], "second puzzle"),
        ([TRAIN[0], SMALL[0]], r"^puzzles\[1\]: .*size="),
        (np.full((1, 81), 256), "not a digit"),
        (np.full((1, 81), -1, np.int8), "not a digit"),
        (np.full((1, 81), 0.5), "not a digit"),
        (np.full((1, 81), np.nan), "not a digit"),
        (np.array([[5] + [0] * 15]), "4×4"),
        (np.zeros((2, 80)), r"shape \(2, 80\)"),
        (pd.DataFrame({"puzzle": TRAIN}), "only the column"),
        (pd.Series([10**80, 10**79]), "dtype=str"),
        ([[0] * 81, [0] * 80], "differ in shape"),
    ],
    ids=lambda value: "",
)
def test_refusals(puzzles, message):
    with pytest.raises(hapax.InputError, match=message):
        sudoku.canon(puzzles)


def test_bad_options():
    for function, options in [
        (sudoku.canon, {"form": "least"}),
        (sudoku.canon, {"size": 5}),
        (sudoku.dedupe, {"by": "grid"}),
        (sudoku.dedupe, {"memory": "much"}),
        (sudoku.solve, {"count": 0}),
        (sudoku.shuffle, {"copies": 0}),
        (sudoku.shuffle, {"copies": 10**12}),
    ]:
        with pytest.raises(hapax.InputError):
            function(TRAIN, **options)
