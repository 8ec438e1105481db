"""A file of many blocks, parsed in bulk, must read exactly as a small one does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from port import InputError
from port.tables import text
from port.tables.blocks import as_text
from port.tables.bulk import BulkParser
from port.tables.fields import split_rows
from port.tables.grid import from_rows

VALUES = np.random.default_rng(0).normal(size=(300, 4))


@pytest.fixture(autouse=True, scope="module")
def small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_FIRST_BYTES", 500)
        patch.setattr(text, "_BLOCK_BYTES", 2000)
        patch.setattr(text, "_BLOCK_BYTES_PER_COLUMN", 1)
        yield


def lines(separator=",", name="s{}"):
    rows = (separator.join([name.format(k), *map(repr, r)]) for k, r in enumerate(VALUES.tolist()))
    return [separator.join("nabcd"), *rows]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(lines()),
        "\r\n\r\n".join(lines()),
        "\n".join(lines(";")).replace(".", ","),
        "\n ".join(lines(" \t  ")),
        "\n".join(lines(name='"s,\nno {}"')),
        "\n".join(lines(name="样品{}")).encode("gbk"),
        "\n".join(lines("\t")).encode("utf-16"),
        "\n".join([*lines(), "", "Total,1,2,3,4", "Source: us,,,,,,"]),
    ],
    ids=["plain", "double-spaced", "decimal commas", "spaces", "quoted", "GBK", "UTF-16", "footer"],
)
def test_every_value_is_read_exactly(read, content):
    table = read(content)
    assert_array_equal(table.values([1, 2, 3, 4]), VALUES)
    assert table.cells(0)[-1].endswith("299")


@pytest.mark.parametrize("cell", ["", "oops", "nan", "inf", "1e999", "0x10", "2024-01-02", "true"])
def test_a_bad_cell_deep_in_the_file_is_named(read, cell):
    rows = lines()
    rows[200] = f"s,1,2,{cell},4"
    with pytest.raises(InputError, match=rf"row 201, column 4 \(c\): .*{cell}"):
        read("\n".join(rows)).values([1, 2, 3, 4])


def test_progress_reaches_the_end(read):
    calls, content = [], "\n".join(lines())
    read(content, progress=lambda *call: calls.append(call))
    assert len(calls) > 1
    assert calls[-1] == (len(content), len(content))


@pytest.mark.parametrize(
    "block",
    [b"1 a 2\n3 b 4", b"  1\t a   2\n\t3 b\t4\n", b"1 a 2 \r\n 3 b 4\t \r\n", b"1 a 2\n3 b 4  "],
)
def test_uneven_spaces_are_parsed_in_bulk(block):
    grid = BulkParser(" ", ".", 3, frozenset([1])).parse(block)
    assert [grid.cells(row, range(3)) for row in (0, 1)] == [["1", "a", "2"], ["3", "b", "4"]]


def test_labels_and_comments_are_found_deep_in_the_file(read):
    rows = lines()
    rows[200] = " # a remark,,,,"
    assert_array_equal(read("\n".join(rows)).values([1, 2, 3, 4]), np.delete(VALUES, 199, axis=0))
    rows[100] = "Subtotal ,1,2,3,4"
    with pytest.raises(InputError, match="row 101 looks like a summary"):
        read("\n".join(rows))


def test_a_column_whose_names_begin_late_is_text(read):
    names = ["NA", *[""] * 1500, *(f"s{k}" for k in range(50))]
    rows = (f"{k % 7},{k % 11}.5,{name}" for k, name in enumerate(names))
    assert read("\n".join(["a,b,remark", *rows])).labels == {2: "text"}


CELLS = ["1", "-2.5", "3,5", "+4", " 5 ", "1e3", ".5", "5.", "1.234", "", "a", "1_0", '"7"', ' "8"']
CELLS += ["d", "1D+2", "１２", "−3", "样品", " a b ", "\u3000", "\xa0b", "10:30", "1\x0c", "\t6"]


@pytest.mark.regression
@settings(max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=2), min_size=1, max_size=3),
    st.sampled_from([";", "\t", " "]),
    st.sampled_from([".", ",", None]),
    st.sampled_from(["\n", "\r\n", " \n", " \t\r\n"]),
    st.frozensets(st.integers(0, 2)),
)
def test_the_bulk_parser_agrees_or_declines(rows, separator, decimal, end, wordy):
    block = "".join(separator.join(["9", *cells]) + end for cells in rows).encode()
    bulk = BulkParser(separator, decimal, 3, wordy).parse(block)
    if bulk is not None:
        plain = from_rows(split_rows(as_text(block), separator, "block"), separator, decimal)
        assert_array_equal(bulk.numbers, plain.numbers)
        assert_array_equal(bulk.texts.places, plain.texts.places)
        assert bulk.texts.spell() == plain.texts.spell()
