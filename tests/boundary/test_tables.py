"""pandas' frames and their kin cross by value, as data."""

import datetime
import decimal
import json
import zoneinfo

import numpy as np
import pandas as pd
import pytest
from dateutil import tz

from boundary.plain_pytest import verdicts
from fairmark.languages.wire.codec import Codec
from harness import checks, grade_files, make_course, write_files

pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword")
DAYS = pd.date_range("2024-03-30", periods=3, tz="Europe/Madrid")
COLUMNS = {
    "int8": np.array([1, 2, 3], "int8"),
    "float": [1.5, np.nan, np.inf],
    "complex": [1j, 2, 3],
    "bool": [True, False, True],
    "text": ["a", None, "ñ"],
    "string": pd.array(["a", None, ""], dtype="string"),
    "texts as objects": pd.Series(["a", "b", "c"], dtype=object),
    "objects": [decimal.Decimal("1.10"), (1, None), pd.NaT],
    "lists": [[1], [], {"a": pd.NA}],
    "moments as objects": pd.Series([*DAYS], dtype=object),
    "Int64": pd.array([1, None, 2**62 + 1]),
    "Float32": pd.array([1, None, 2], dtype="Float32"),
    "boolean": pd.array([True, None, False]),
    "category": pd.Categorical(["b", None, "a"], ["c", "b", "a"], ordered=True),
    "bins": pd.cut([1, 5, 9], 2),
    "naive": pd.to_datetime(["2024-01-01", None, "1999-12-31"]).as_unit("s"),
    "zoned": DAYS,
    "utc": DAYS.tz_convert("UTC"),
    "offset": DAYS.tz_convert("+05:30"),
    "dateutil": DAYS.tz_convert("dateutil/Asia/Tokyo"),
    "dateutil utc": DAYS.tz_convert(tz.UTC),
    "spans": pd.to_timedelta([1, None, 3], unit="h"),
    "periods": pd.PeriodIndex(["2024Q1", None, "2025Q4"], freq="Q"),
    "intervals": pd.interval_range(0, 3, closed="left"),
    "sparse": pd.arrays.SparseArray([0, 0, 4]),
}
EVERYTHING = pd.DataFrame(COLUMNS)
FRAMES = {
    "every dtype": EVERYTHING,
    "no rows": EVERYTHING.iloc[:0],
    "no columns": pd.DataFrame(index=["a", "b"]),
    "nothing": pd.DataFrame(),
    "one dtype": pd.DataFrame(np.arange(6.0).reshape(3, 2), DAYS, ["x", "x"]),
    "levels": EVERYTHING.groupby(["bool", "category"], observed=False).agg({"float": ["min", "max"]}),
    "tuples as labels": pd.DataFrame([[1, "a"]], columns=pd.Index([(1, 2), (3, 4)], tupleize_cols=False)),
    "dtypes": EVERYTHING.dtypes.to_frame(),
    "described": EVERYTHING[["int8", "text"]].describe(include="all").rename_axis("what", columns=0),
}
SCALARS = [
    DAYS[1], pd.Timestamp("2024-10-27 00:30:00.000000001", tz="UTC").tz_convert("Europe/Madrid"),
    pd.Timedelta("1ns"), pd.Period("2024-02"), pd.Interval(1, 2), pd.NA, pd.NaT, pd.DateOffset(months=2),
    pd.offsets.CustomBusinessDay(holidays=["2024-01-01"]), pd.CategoricalDtype(), np.dtype(object),
    datetime.datetime(2024, 1, 1, tzinfo=zoneinfo.ZoneInfo("Asia/Tokyo")),
]  # fmt: skip


class Wire:
    def __init__(self):
        self.host, self.judge = Codec(1), Codec(-1)

    def send(self, value, back=False):
        sender, receiver = (self.judge, self.host) if back else (self.host, self.judge)
        self.message = json.loads(json.dumps({**sender.new_message(), "return": sender.encode(value)}))
        return receiver.read_message(self.message, "return")


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_arrives_the_same_and_is_sent_once(name):
    wire = Wire()
    arrived = wire.send(FRAMES[name])
    pd.testing.assert_frame_equal(
        arrived, FRAMES[name], check_exact=True, check_index_type=True, check_column_type=True
    )
    assert wire.send(arrived, back=True) is FRAMES[name] and not wire.message.get("changed")
    assert wire.send(FRAMES[name]) is arrived and not wire.message.get("changed")


@pytest.mark.parametrize("name", COLUMNS)
def test_each_dtype_arrives_in_a_series_an_index_and_an_array(name):
    series = EVERYTHING[name]
    index = pd.Index(series.array if name != "lists" else [], name=("a", 1))
    arrived = Wire().send((series, index, series.array))
    pd.testing.assert_series_equal(arrived[0], series, check_exact=True)
    pd.testing.assert_index_equal(arrived[1], index, exact=True)
    pd.testing.assert_extension_array_equal(arrived[2], series.array)


@pytest.mark.parametrize("value", SCALARS, ids=repr)
def test_a_scalar_arrives_the_same(value):
    arrived = Wire().send(value)
    assert (type(arrived), repr(arrived)) == (type(value), repr(value))
    assert arrived is value or arrived == value


@pytest.mark.parametrize(
    "change",
    [
        "frame.loc[0, 'n'] = 7", "frame.loc[0, 's'] = 'z'", "frame['new'] = 1.5", "del frame['n']",
        "frame.dropna(inplace=True)", "frame.set_index('s', inplace=True)", "frame.index.name = 'row'",
        "frame.columns = [0, 1, 2]", "frame['n'] = frame['n'].astype('float')", "frame.attrs['unit'] = 'kg'",
        "frame.at[0, 'o'].append(2)", "frame.at[1, 'o'] = True",
    ],
)  # fmt: skip
def test_a_change_in_place_is_seen_on_the_other_side(change):
    wire = Wire()
    mine = pd.DataFrame({"n": [1, 2], "s": ["a", None], "o": [[1], 1]})
    theirs = wire.send(mine)
    exec(change, {"frame": theirs})
    wire.send(None, back=True)
    pd.testing.assert_frame_equal(mine, theirs)
    assert (repr(mine), mine.attrs) == (repr(theirs), theirs.attrs)


def test_series_indexes_and_arrays_change_in_place_too():
    wire = Wire()
    mine = pd.Series([2, 1]), pd.Index([1]), pd.array([1, 2]), np.array([[None, "a"]])
    series, index, array, objects = theirs = wire.send(mine)
    series.sort_values(inplace=True)
    series.name = index.name = objects[0, 0] = "x"
    array[0] = None
    wire.send(None, back=True)
    assert repr(mine) == repr(theirs) and mine[0].name == "x"


@pytest.mark.parametrize(
    ("value", "honest", "forged"),
    [
        (pd.Series([1]), '"<i8"', '"|O"'),
        (pd.Series([1]), '"Series"', '"HDFStore"'),
        (pd.Series([1]), '"numbers"', '"read_pickle"'),
        (pd.Series([1]), "[0, 1, 1]", "[0, 1000000000000, 1]"),
        (pd.Categorical(["a"]), '"00"', '"7f"'),
        (pd.MultiIndex.from_arrays([["a"]]), '"00"', '"7f"'),
        (pd.Series([None]), '["tuple", [1]]', '["tuple", [1000000000000]]'),
        (pd.Timestamp(0, tz="dateutil/Asia/Tokyo"), "Asia/Tokyo", "../../etc/passwd"),
        (pd.offsets.Day(), '"Day"', '"__builtins__"'),
    ],
)
def test_a_forged_table_is_refused(value, honest, forged):
    text = json.dumps(Codec(1).encode(value))
    assert honest in text
    with pytest.raises((ValueError, LookupError, TypeError, NotImplementedError)):
        Codec(-1).decode(json.loads(text.replace(honest, forged)))


TESTS = """
    import pandas as pd
    import pytest
    from shop import Size, add_tax, by_size, read, totals

    SALES = pd.DataFrame({"item": ["tea", "oil", "tea"], "sold": [1, 2, 4]})
    TOTALS = pd.DataFrame({"item": ["oil", "tea"], "sold": [2, 5]})

    def test_assertion(): pd.testing.assert_frame_equal(totals(SALES), TOTALS)
    def test_equals(): assert totals(SALES).equals(TOTALS)
    def test_in_place():
        add_tax(SALES)
        assert list(SALES["tax"]) == [2, 4, 8]
    def test_next_check_starts_afresh(): assert "tax" not in SALES
    def test_own_labels(): assert by_size()[Size.BIG] == 2
    def test_error():
        with pytest.raises(pd.errors.EmptyDataError): read("")
"""
RIGHT = """
    import enum, io, pandas as pd
    Size = enum.Enum("Size", "SMALL BIG")
    def totals(sales): return sales.groupby("item", as_index=False).sum()
    def add_tax(sales): sales["tax"] = sales["sold"] * 2
    def by_size(): return pd.Series({Size.SMALL: 1, Size.BIG: 2})
    def read(text): return pd.read_csv(io.StringIO(text))
"""
WRONG = RIGHT.replace(".sum()", ".max()").replace('sales["tax"] = ', 'sales.copy()["tax"] = ')


def test_a_suite_gives_plain_pytests_verdicts_and_shows_the_frames(tmp_path):
    files = {"assignment.toml": 'title = "Shop"\nrequires = ["pandas"]', "test_shop.py": TESTS}
    files = {f"graders/shop/{name}": text for name, text in files.items()}
    course = make_course(tmp_path, {**files, "reference/shop/shop.py": RIGHT})
    found = checks(grade_files(course, "shop", {"ada": {"shop.py": WRONG}}, tmp_path)["ada"])
    plain = verdicts(write_files(tmp_path / "plain", {"test_shop.py": TESTS, "shop.py": WRONG}))
    assert {name: check["status"] == "passed" for name, check in found.items()} == plain
    assert [*plain.values()].count(False) == 3
    for name in ("assertion", "equals"):
        shown = json.dumps(found[f"test_shop.py::test_{name}"])
        assert "totals(DataFrame({'item': ['tea', 'oil', 'tea'], 'sold': [1, 2, 4]}))" in shown
        assert "1  tea     5" in shown and "1  tea     4" in shown
