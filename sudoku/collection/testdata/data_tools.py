"""Writes puzzles as data tools do ("write"), or checks what Hapax made of them ("check")."""

import datetime
import decimal
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


def write() -> None:
    frame = pd.read_csv("source.csv", dtype=str)
    puzzles, solutions = (
        np.array([list(cells.replace(".", "0")) for cells in frame[name]]).astype("i1")
        for name in ("puzzle", "solution")
    )
    types = {
        "big": np.uint32(4_000_000_000),
        "tenth": 0.1,
        "money": decimal.Decimal("-1.25"),
        "day": datetime.date(2020, 2, 3),
        "flag": True,
        "text": "a,b",
    }
    pd.DataFrame([types]).astype({"big": "uint32"}).to_parquet("types.parquet")
    pd.DataFrame([types]).astype({"money": float}).to_excel("types.xlsx", index=False)

    frame.to_excel("in-sheet.xlsx", index=False)
    frame = frame.assign(
        **types,
        rating=[None if i % 7 == 0 else i / 10 for i in frame.index],
        level=pd.Categorical([str(i % 3) for i in frame.index]),
        made=pd.Timestamp("2024-01-02 03:04:05", tz="Europe/Paris"),
        took=pd.Timedelta(seconds=5),
        tags=[["x", "y"][: i % 3] for i in frame.index],
        meta=[{"seed": i, "by": "q"} for i in frame.index],
    )
    frame.to_parquet("in-columns.parquet", row_group_size=7)
    lists = {"board": puzzles.reshape(-1, 9, 9).tolist(), "answer": solutions.tolist()}
    pq.write_table(pa.table(lists), "in-lists.parquet", compression="zstd")
    chats = [
        [{"content": f"Solve this: {puzzle}"}, {"content": f"It is {solution}."}]
        for puzzle, solution in zip(frame.puzzle, frame.solution, strict=True)
    ]
    pq.write_table(pa.table({"messages": chats}), "in-chat.parquet")
    np.save("in-bytes.npy", puzzles.reshape(-1, 9, 9))
    np.save("in-floats.npy", np.asfortranarray(puzzles.astype(">f4")))
    np.save("in-pairs.npy", np.stack([puzzles, solutions], 1).astype("i8"))
    np.save("in-strings.npy", frame.puzzle.to_numpy().astype("U81"))
    np.savez_compressed(
        "in-arrays.npz",
        x=puzzles.reshape(-1, 9, 9),
        y=solutions.astype("f4"),
        n=np.full(25, 60000, "u2"),
        note=np.array("hi"),
    )


def check() -> None:
    for path in Path().glob("in-*.parquet"):
        source, deduped, copies = (
            pq.read_table(path.name.replace("in", kind, 1)) for kind in ("in", "deduped", "copies")
        )
        assert deduped.schema == source.schema == copies.schema, path
        assert deduped.to_pylist() == source.to_pylist()[:20], path
    grids = ["puzzle", "solution"]
    pd.testing.assert_frame_equal(
        pd.read_parquet("copies-columns.parquet")[::2].drop(columns=grids).reset_index(drop=True),
        pd.read_parquet("in-columns.parquet").drop(columns=grids),
    )
    counted, source = (
        pq.read_table("counted.parquet"),
        pq.read_table("in-columns.parquet"),
    )
    assert counted.drop_columns("solution_count").equals(source)
    assert counted["solution_count"].to_pylist() == [1] * 25
    pd.testing.assert_frame_equal(counted.to_pandas().iloc[:, :-1], source.to_pandas())
    assert np.array_equal(np.load("solved.npy").reshape(-1, 2, 81), np.load("in-pairs.npy"))
    arrays, table = np.load("in-arrays.npz"), pq.read_table("arrays.parquet")
    for name in "xyn":
        assert table[name].to_pylist() == arrays[name][:20].tolist(), name
    assert table["x"].type.value_type.value_type == pa.int8()
    assert (table["y"].type.value_type, table["n"].type) == (pa.float32(), pa.uint16())
    for path in Path().glob("in-*.npy"):
        source, deduped, copies = (np.load(path.name.replace("in", kind, 1)) for kind in ("in", "deduped", "copies"))
        assert deduped.dtype == source.dtype == copies.dtype, path
        assert np.array_equal(deduped, source[:20]), path
        assert copies.shape == (50, *source.shape[1:]), path


os.chdir(sys.argv[2])
{"write": write, "check": check}[sys.argv[1]]()
