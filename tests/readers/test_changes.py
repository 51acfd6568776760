"""The file of changes."""

import pytest

from qbiq_dagster.geometry.shapes import Box
from qbiq_dagster.model.changes import Add, Move, Pin, Remove, Replan, Resize, Retype, Swap, Unpin
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers.changes import changes_of, read_changes

EVERY = """\
- swap: [BR1, P1]
- retype: {M2: Huddle room}
- remove: [F1, Lounge 2]
- add: {desks: 6, phone booths: 2, meeting: 1}
- resize: {C1: 34, C2: 323 sf}
- move: {H1: [12.5, -30]}
- Pin: R1
- unpin: all
- replan: all
- replan: [20, 0, 5, 1200.125]
"""


def test_every_change_is_read_alike_from_a_file_and_from_plain_data(tmp_path):
    (tmp_path / "changes.yaml").write_text(EVERY)
    assert read_changes(tmp_path / "changes.yaml") == [
        Swap("BR1", "P1"),
        Retype("M2", "huddle"),
        Remove(("F1", "Lounge 2")),
        Add("meeting", 1),
        Add("phone_booth", 2),
        Add(None, 6),
        Resize("C1", 34),
        Resize("C2", pytest.approx(30, abs=0.01)),
        Move("H1", (12.5, -30)),
        Pin(("R1",)),
        Unpin(None),
        Replan(None),
        Replan(Box(5, 0, 20, 1200.125)),
    ]
    assert changes_of([{"move": {"H1": (1e-7, 3)}}, {"resize": {"C1": 30.125}}]) == [
        Move("H1", (1e-7, 3)),
        Resize("C1", 30.125),
    ]


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ({"swop": ["A", "B"]}, "Did you mean 'swap'"),
        ({"swap": ["A"]}, "takes two spaces"),
        ("swap A B", "a verb, a colon"),
        ({"retype": {"M1": "hudle"}}, "Did you mean 'huddle'"),
        ({"retype": {"M1": "desks"}}, "not a type of room"),
        ({"add": {"desks": -3}}, "from 1 to"),
        ({"add": {"meeting": 1.5}}, "not a whole number"),
        ({"resize": {"M1": "large"}}, "not an area"),
        ({"move": {"M1": [3]}}, "2 coordinates"),
        ({"move": {"M1": [float("nan"), 3]}}, "not a length"),
        ({"remove": None}, "tags or labels"),
        ({"replan": [0, 0, 0, 9]}, "no area"),
    ],
)
def test_a_slip_is_named_with_its_place_in_the_list(item, words):
    with pytest.raises(InputError, match=f"change 2: .*{words}"):
        changes_of([{"pin": "R1"}, item])


@pytest.mark.parametrize(("data", "words"), [([], "a list of changes"), ([{"pin": "R1"}] * 201, "limit of 200")])
def test_none_and_too_many_are_refused(data, words):
    with pytest.raises(InputError, match=words):
        changes_of(data)
