import pytest

from tests.world.scenes import flat, mesa
from tests.world.stages import TRIAL
from world.errors import Refused
from world.island.goals import GOALS
from world.island.scene import parse
from world.island.state import State


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("terrain = [", "my.toml is not valid TOML"),
        ("a = " + "[" * 5000, "my.toml is not valid TOML"),
        ("", "my.toml, terrain: Field required"),
        (flat(top="gravity = 3"), "gravity: there is no such key"),
        (flat((0, 1)), r"objects\[1\].parts\[1\].position"),
        (flat((0, float("nan"), 0)), "finite"),
        (flat((0, 1e300, 0)), "position must be from -10,000 to 10,000"),
        (flat().replace("mass = 0.3", "mass = 0"), "mass must be from"),
        (flat((0, 1, 0), terrain=mesa("C1", (9, 0, 0), (1, 1, 1))), "'C1' is used twice"),
        (flat(top="spawn = [99, 5, 0]"), "no solid terrain under the spawn"),
        (flat() + 'shatters = {into = "dust", name = "D", mass = 9}', "no kind 'dust'"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_wrong_scene_is_refused_with_its_place(text, message):
    with pytest.raises(Refused, match=message):
        parse(text, "my.toml")


def column(x, height, base=0):
    return [(x, base + 0.375 + 0.75 * level, 0) for level in range(height)]


def score(goal, cubes, moving=()):
    scene = parse(flat(*cubes, terrain=mesa("Spire", (20, 10, 0), (4, 20, 4))), "test")
    state = State(epoch=0)
    state.reset(scene)
    for thing in state.things.values():
        thing.still, thing.handler = thing.name not in moving, "Eko"
    return GOALS[goal].score(scene, state, TRIAL)


def test_towers_stand_on_the_ground_and_share_no_cube():
    cubes = [*column(0, 5), *column(3, 10), *column(6, 4), *column(20, 11, base=20)]
    assert score("many-5-towers", cubes) == 2
    assert score("tallest-tower", cubes) == 10
    assert score("tallest-tower", cubes, moving=["C8"]) == 5
    two_feet = [*column(-0.375, 1), *column(0.375, 1), *column(0, 4, base=0.75)]
    assert score("many-5-towers", two_feet) == 1
    assert score("tallest-tower", [*column(0, 2), *column(0.4, 3, base=1.5)]) == 2


def test_objects_on_the_spire_count_through_each_other():
    cubes = [*column(20, 3, base=20), *column(22.2, 1, base=20), *column(17, 2), (20, 30, 0)]
    assert score("objects-on-spire", cubes) == 4


def test_a_goal_names_what_a_scene_lacks():
    with pytest.raises(Refused, match="a mesa named 'Spire'"):
        GOALS["objects-on-spire"].score(parse(flat(), "test"), State(epoch=0), TRIAL)
