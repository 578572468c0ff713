import json
import random
import re
from functools import partial
from statistics import fmean
from xml.etree import ElementTree

import anyio
import pytest

from benchmarks import foresee_cases
from dreams.judgement import judge_rules
from dreams.judgement.records import Opinion
from habitat.errors import Failure
from habitat.home import homes
from society.lab.foresee import command, scores
from society.lab.foresee.cases import Case, shuffled
from society.lab.foresee.experiment import Trial
from tests.homes import calling, run, running, sleep, small_home, society, table, wait_until
from tests.servers import Answer, ChatServer, sensible


def synthetic(count, seed=1):
    return [
        Case(row["id"], None, row["input"], row["verdict"] == "pass", row["reason"])
        for row in foresee_cases.cases(count, seed)
    ]


def saved(tmp_path, count):
    path = tmp_path / "cases.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in foresee_cases.cases(count)))
    return path


def foresee(home, cases, **how):
    config = homes.load_config(home)
    report = anyio.run(partial(command.run, home, config, config.agents["Ada"], cases, **how))
    return report.as_json()


def accuracy(trials):
    return fmean(trial["prediction"] == trial["verdict"] for trial in trials)


def history(home):
    with homes.snapshot(home) as db:
        tables = db.rows("SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE TABLE%'")
        books = {"side_calls", "channel_marks", "seals"}  # The spend, its day, and their checksums.
        return {t: db.rows(f"SELECT * FROM {t}") for (t,) in tables if t not in books}


@pytest.fixture
def home(tmp_path):
    return small_home(tmp_path / "home")


@pytest.fixture
def server(monkeypatch):
    with ChatServer() as serving:
        for variable, key in serving.env.items():
            monkeypatch.setenv(variable, key)
        yield serving


def paid_home(tmp_path, server, budget='total_cap = "5.00"', **rest):
    house = server.toml("house", max_output_tokens=1500)
    return small_home(tmp_path / "home", more=house, budget=budget, **rest)


def test_it_learns_gets_cheaper_and_recovers_from_a_shift_of_taste(home):
    found = foresee(home, synthetic(300))
    learning, trials = found["learning"], found["trials"]
    assert found["claim"] == "gain"
    for control in scores.CONTROLS:
        assert learning["accuracy"] > found[control]["accuracy"] + 0.2
    assert learning["brier_by_half"][1] < learning["brier_by_half"][0]
    assert found["tokens_per_case_by_half"][1] < 0.8 * found["tokens_per_case_by_half"][0]
    assert accuracy(trials[180:230]) < accuracy(trials[130:180])
    assert accuracy(trials[180:230]) < accuracy(trials[250:])


def test_shuffled_verdicts_show_no_gain(home):
    found = foresee(home, shuffled(synthetic(300), seed=1))
    assert found["claim"] == "no gain"
    assert found["learning"]["accuracy"] < found["majority"]["accuracy"] + 0.05


def test_a_file_sorted_by_verdict_shows_no_gain(home):
    nothing_to_learn = shuffled(synthetic(80), seed=1)
    found = foresee(home, sorted(nothing_to_learn, key=lambda case: not case.passes))
    assert found["learning"]["accuracy"] > found["majority"]["accuracy"] + 0.2
    assert found["last_verdict"]["accuracy"] == 79 / 80
    assert found["claim"] == "no gain"


@pytest.mark.parametrize("cue_passes", [True, False])
def test_it_learns_another_domain_in_another_script_with_no_reasons(home, cue_passes):
    dice = random.Random(2)
    fare = ["щи", "каша", "блины", "грибы", "свёкла", "рыба", "хлеб", "квас", "сыр", "лук", "мёд"]
    menus = [dice.sample(fare, 3) for _ in range(150)]
    cases = [Case("", None, " ".join(m), ("грибы" in m) == cue_passes, "") for m in menus]
    assert accuracy(foresee(home, cases)["trials"][75:]) > 0.95


def test_the_store_of_rules_is_bounded(home):
    cases = [Case("", None, f"a word{n}", n % 2, f"No word{n}.") for n in range(120)]
    assert max(trial["rules"] for trial in foresee(home, cases)["trials"]) == judge_rules.MOST_KEPT


def test_no_verdict_is_shown_before_its_prediction_and_only_matching_rules_are(tmp_path, server):
    def blames_the_first_cue(prompt):
        if cues := prompt.schema["properties"].get("cues"):
            return Answer(json.dumps({"cues": cues["items"]["enum"][:1], "reason": ""}))
        return sensible(prompt)

    server.script = blames_the_first_cue
    things = ["moths", "tides", "moths", "bells"]
    cases = [Case("", None, f"On {t}", False, f"Secret{n} of {t}") for n, t in enumerate(things)]
    foresee(paid_home(tmp_path, server), cases, model="house")
    asked = [p.text for p in server.prompts if "verdict" in p.schema["properties"]]
    controls, predictions = asked[::2], asked[1::2]
    assert [re.findall(r"Secret\d", text) for text in predictions] == [[], [], ["Secret0"], []]
    assert not any("What you have learned" in text for text in controls)
    assert server.rejections == []


def test_a_verdict_has_no_bearing_on_its_own_prediction(home):
    cases = synthetic(60)
    flipped = [*cases[:-1], cases[-1]._replace(passes=not cases[-1].passes, reason="Other.")]
    one, other = (
        [(t["prediction"], t["confidence"]) for t in foresee(home, each)["trials"]]
        for each in (cases, flipped)
    )
    assert one == other


def test_no_claim_is_made_below_thirty_cases(home):
    cases = [Case("", None, ("neon", "linen")[n % 2], n % 2, "No neon.") for n in range(30)]
    assert foresee(home, cases[:29])["claim"] is None
    assert foresee(home, cases)["claim"] == "gain"


def test_the_figures_are_those_worked_out_by_hand():
    def trial(passes, said, sure):
        prediction, control = Opinion(said, sure, "", "Ada"), Opinion(True, 50, "", "Ada")
        return Trial(Case("", None, "", passes, ""), prediction, control, 10, 0, 0)

    trials = [trial(False, False, 90), trial(False, True, 60), trial(True, False, 70)]
    trials += [trial(False, False, 80), trial(True, True, 99)._replace(prediction=None)]
    found = scores.summary(trials)
    assert (found["cases"], found["scored"]) == (5, 4)
    assert found["learning"]["accuracy"] == 0.5
    assert found["learning"]["f1"] == pytest.approx(2 / 3)
    assert found["learning"]["brier_by_half"] == pytest.approx([0.185, 0.265])
    assert found["majority"]["accuracy"] == 0.75
    assert found["no_learning"]["p_value"] == 0.5  # Two wins and a loss.


def test_the_command_reports_and_plots_and_leaves_the_home_as_it_was(tmp_path, home):
    run(home, "5h")
    before, plot = history(home), tmp_path / "plot.svg"
    told = society("foresee", home, "ada", saved(tmp_path, 20), "--plot", plot).stdout
    assert "No claim: fewer than 30 cases" in told
    assert history(home) == before
    drawn = ElementTree.parse(plot).getroot()
    paths = drawn.iter("{http://www.w3.org/2000/svg}path")
    assert [path.get("d").count("L") for path in paths].count(20 - 1) == 11
    assert "No claim: fewer than 30 cases" in "".join(drawn.itertext())
    assert "href" not in plot.read_text()


def test_a_copy_starts_from_what_its_agent_has_learned_of_a_judge(tmp_path):
    gates = "[gates]\ntools = 'note'\nrubric = 'Never \"neon\".'"
    home = small_home(tmp_path / "home", agents=["Ada"], more=gates)
    note = ("note", {"to": "operator", "text": "It is in neon."})
    run(home, "5h", lambda r: calling(*[note][len(r.turns) :], sleep()) if r.tools else None)
    cases = [Case("", None, "More neon", False, "")]
    assert foresee(home, cases)["trials"][0]["prediction"] == "pass"
    assert foresee(home, cases, judge="grader")["trials"][0]["prediction"] == "reject"


def test_real_spend_is_held_to_the_homes_cap_and_shown_there(tmp_path, server):
    home = paid_home(tmp_path, server, 'total_cap = "0.08"', model="house")
    arguments = ("foresee", home, "Ada", saved(tmp_path, 100), "--plot", tmp_path / "p.svg")
    done = society(*arguments, "--json", status=1)
    assert "total_cap of $0.08 is reached" in done.stderr
    report = json.loads(done.stdout)
    assert 0 < report["cases"] < 100
    assert report["real_micro_usd"] == server.billed_micro_usd <= 80_000
    spend = json.loads(society("spend", home, "--json").stdout)
    [row] = spend["by_process"]
    assert (row["process"], row["micro_usd"]) == ("foresee", server.billed_micro_usd)

    assert "total_cap" in foresee(home, synthetic(5))["stopped"]
    with pytest.raises(Failure, match="total_cap"):
        run(home, "1h")
    assert table(home, "calls") == []
    assert server.billed_micro_usd <= 80_000
    society("check", home)


def test_a_lost_call_counts_at_its_worst_case_and_the_history_is_unchanged(tmp_path, server):
    home = paid_home(tmp_path, server)
    run(home, "1h")
    before = history(home)
    server.next_faults.extend(["drop", "busy"])
    found = foresee(home, synthetic(2), model="house")
    assert found["real_micro_usd"] > server.billed_micro_usd
    assert history(home) == before


def test_a_copy_has_no_more_money_than_its_agent(tmp_path, server):
    home = paid_home(tmp_path, server, 'seed = "0.04"\ntotal_cap = "5.00"', model="house")
    assert "society fund" in foresee(home, synthetic(100))["stopped"]
    assert 0 < server.billed_micro_usd <= 40_000


def test_a_copy_and_a_running_daemon_share_one_cap(tmp_path, server):
    rest = {"model": "house", "clock": "real", "each": 'heartbeat = "1s"'}
    home = paid_home(tmp_path, server, 'total_cap = "0.25"', **rest)
    with running(home):
        wait_until(lambda: server.prompts)
        found = foresee(home, synthetic(300))
    assert "total_cap" in found["stopped"]
    assert found["real_micro_usd"] > 0
    assert table(home, "calls")
    assert server.billed_micro_usd <= 250_000


def test_a_plot_that_cannot_be_written_is_refused_before_any_call(tmp_path, server):
    home, plot = paid_home(tmp_path, server, model="house"), tmp_path / "missing" / "plot.svg"
    done = society("foresee", home, "Ada", saved(tmp_path, 3), "--plot", plot, status=2)
    assert "cannot be written" in done.stderr
    assert server.prompts == []
