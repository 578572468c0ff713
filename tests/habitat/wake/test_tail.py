"""Long entries of the agent's own are shortened as they age, if it can read them whole."""

from itertools import count

import pytest

from tests.homes import calling, on_wakes, run, sleep, small_home


def entry(number):
    return f"Morning {number}. {'The tide came in again. ' * 24}I hid key {number}."


def last_wake(folder, more="", written=entry, then=()):
    """Return the requests of a lone agent's seventh wake."""
    home = small_home(folder, agents=["Ada"], each='heartbeat = "1h"', more=more)
    numbers, asked = count(1), []

    def script(request):
        if request.turns or (number := next(numbers)) == 7:
            asked.append(request)
            return calling(*(then if then and not request.turns else [sleep()]))
        note = "note", {"to": "operator", "text": f"Report {number}."}
        return calling(note, sleep(written(number)))

    run(home, "390m", on_wakes(script))
    return asked


def whole_in(request):
    return [number for number in range(1, 7) if entry(number) in request.opening]


def test_older_entries_have_their_start_and_an_id_that_gives_the_rest(tmp_path):
    first, second = last_wake(tmp_path, then=[("read_journal", {"query": "Ada#3"})])
    assert whole_in(first) == [5, 6]
    assert [each.number for each in first.facts["journal"]] == [6, 5]
    start = f"Morning 3. {'The tide came in again. ' * 3}The tide came in again.…"
    assert f'Self, Thu 10:00, start of Ada#3: "{start}"' in first.opening
    assert "start of Ada#4" in first.opening
    assert "start of Ada#2" not in first.opening
    assert [n for n in range(1, 7) if f"Report {n}." in first.opening] == [3, 4, 5, 6]
    assert "read_journal" in first.tool_names
    assert entry(3) in second.turns[0].results[0].text


@pytest.mark.parametrize(
    "more",
    [
        "[journals]\nreread = false",
        '[journals]\nfee = "0.01"',
        '[wake]\ntools = ["note"]',
        "[wake]\njournal_tokens = 100000",
    ],
)
def test_all_are_whole_if_the_rest_could_not_be_read_or_there_is_room(tmp_path, more):
    [request] = last_wake(tmp_path, more)
    assert whole_in(request) == [1, 2, 3, 4, 5, 6]


def test_a_short_entry_is_never_shortened(tmp_path):
    [request] = last_wake(tmp_path, written=lambda n: "I owe Bo a loaf." if n == 3 else entry(n))
    assert 'Self, Thu 10:00: "I owe Bo a loaf."' in request.opening


def test_the_first_wake_is_told_of_its_income(tmp_path):
    asked, home = [], small_home(tmp_path, agents=["Ada"], each='budget.daily_income = "15"')
    run(home, "1m", on_wakes(asked.append))
    assert "You get $15.00 a day." in asked[0].opening
