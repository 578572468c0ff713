from itertools import count

import pytest

from habitat.model.price import Usage
from habitat.model.protocol import Reply
from tests.dreams.learning.lives import answering, home_with, rows
from tests.homes import calling, prompts, run, say, sleep, society, table, who

_SERIAL = count()


def fresh_entry():
    return sleep(" ".join(f"word{next(_SERIAL)}" for _ in range(6)))


def first_step(*calls):
    return lambda request: [fresh_entry()] if request.turns else [*calls, fresh_entry()]


def remarks(home):
    return dict(rows(home, "SELECT subject, text FROM remarks WHERE agent = 'Ada'"))


def test_an_agent_in_no_rut_pays_for_no_metacognition(tmp_path):
    run(home := home_with(tmp_path, "metacognition"), "3d", answering(wake=first_step()))
    assert table(home, "calls", process="metacognition") == []
    assert len(table(home, "pulses", actor="review")) == 9


def test_idling_is_told_once_and_then_let_rest(tmp_path):
    run(home := home_with(tmp_path, "metacognition"), "44h", answering())
    told = [prompt for prompt in prompts(home, "Ada") if "Noticed about you" in prompt]
    assert len(told) == 1
    assert "In your last 8 wakes you did nothing" in told[0]
    assert "8 of your last 8 entries say nearly the same" in told[0]
    trail = society("why", home, "remark:1").stdout
    assert "Ada#8" in trail
    assert "metacognition on rules" in trail


def test_the_same_failure_in_wake_after_wake_is_repetition_and_waste(tmp_path):
    script = answering(wake=first_step(("read_file", {"path": "map.md"})))
    run(home := home_with(tmp_path, "metacognition"), "16h", script)
    assert "read_file failed in the same way in 8 of your last 8" in remarks(home)["repetition"]
    assert "went on 8 wakes" in remarks(home)["waste"]


def test_wakes_that_are_paid_for_and_lost_are_waste(tmp_path):
    turns = count()

    def script(request):
        if request.purpose != "wake":
            return None
        return calling(fresh_entry()) if next(turns) % 3 == 0 else Reply(usage=Usage(99, 9))

    run(home := home_with(tmp_path, "metacognition"), "32h", script)
    assert list(remarks(home)) == ["waste"]


def test_two_agents_who_echo_each_other_are_told(tmp_path):
    home = home_with(tmp_path, "metacognition", agents=("Ada", "Bo"))
    run(home, "16h", answering(wake=lambda _: [sleep("The lantern hums with quiet wonder.")]))
    assert "You and Bo have said each other's words back" in remarks(home)["echo"]


def test_to_agree_with_a_peer_who_does_not_read_you_is_no_echo(tmp_path):
    home = home_with(tmp_path, "metacognition", agents=("Ada", "Bo"), each='reads = ["Bo"]')
    run(home, "16h", answering(wake=lambda _: [sleep("The lantern hums with quiet wonder.")]))
    assert "echo" not in remarks(home)


def test_a_goal_that_does_not_move_is_stalled(tmp_path):
    def wake(request):
        goal = "goal", {"title": "Mend the net", "progress": "Not begun."}
        return [fresh_entry()] if "goals" in request.facts else [goal, fresh_entry()]

    run(home := home_with(tmp_path, "metacognition"), "4d", answering(wake=wake))
    assert remarks(home)["stalled goal"].startswith('Your goal "Mend the net" has not moved for 3')


@pytest.mark.parametrize(
    ("verdict", "told"),
    [({"matters": False}, 0), ({"remark": "You must stop."}, 2), ({"remark": "Stop that."}, 2)],
)
def test_the_model_may_dismiss_a_sign_but_may_give_no_order(tmp_path, verdict, told):
    script = answering(metacognition=lambda _: {"signs": [{"sign": n} | verdict for n in (1, 2)]})
    run(home := home_with(tmp_path, "metacognition"), "16h", script)
    assert len(remarks(home)) == told
    assert "stop" not in " ".join(remarks(home).values()).lower()


def test_affordance_offers_only_what_is_granted_alive_and_untried(tmp_path):
    def wake(request):
        note = "note", {"to": "bo", "text": "Hello."}
        return [note, sleep()] if who(request) == "Ada" else [sleep()]

    def offers(request):
        return {"offers": [{"option": n, "idea": "You could."} for n in request.facts.untried]}

    granted = '[wake]\ntools = ["note", "goal"]'
    home = home_with(tmp_path, "affordance", agents=("Ada", "Bo", "Cy"), more=granted)
    run(home, "3d", answering(wake=wake, affordance=offers))
    assert list(remarks(home)) == ["goal", "note to Cy"]
    assert len(table(home, "calls", process="affordance", agent="Ada")) == 1
    assert 'Possible, and never tried: goal. "You could."' in prompts(home, "Ada")[8]


def test_untried_things_are_offered_at_most_daily(tmp_path):
    home = home_with(tmp_path, "affordance", agents=[f"A{letter}" for letter in "bcdefghi"])
    run(home, "40h", answering())
    first, second = table(home, "calls", process="affordance", agent="Ab")
    assert (first["time"][11:15], first["time"][8:10]) == (second["time"][11:15], "01")
    assert second["time"][8:10] == "02"


def test_drives_follow_the_record_and_are_felt_as_gradients(tmp_path):
    home = home_with(
        tmp_path, "homeostat", budget='daily_income = "5"', agents=("Ada", "Bo"), each="reads = []"
    )
    run(home, "2d", answering())
    wanting = "Your drives: novelty is very low; company is very low. Your days feel alike.\n"
    assert wanting in prompts(home, "Ada")[-1]
    say(home, "Ada", "Good morning.")
    run(home, "9h", answering(wake=first_step(("read_file", {"path": "map.md"}))))
    felt = "".join(prompt.partition("How you feel")[2] for prompt in prompts(home, "Ada")[-4:])
    assert "novelty is good again; company is middling but rising" in felt
    assert "as you meant) is middling and falling" in felt
    assert {call["process"] for call in table(home, "calls")} == {"wake"}


def test_energy_falls_with_the_money_and_stops_nothing(tmp_path):
    home = home_with(tmp_path, "homeostat", budget='seed = "1"\ndaily_upkeep = "0.1"')
    run(home, "8d", answering(wake=first_step()))
    energy = [level for (level,) in rows(home, "SELECT energy FROM drives")]
    assert energy[0] > 50 > 25 > energy[-1]
    assert len(table(home, "journal")) == 96
