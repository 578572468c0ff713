from hypothesis import given
from hypothesis import strategies as st

from dreams.learning import rulebook
from dreams.learning.remarks import gives_an_order

LINES = st.lists(
    st.builds(
        str.__add__,
        st.sampled_from(["", "- ", "* ", "  1. ", "# ", "---"]),
        st.sampled_from(["", "Be kind.", "Be  kind.", "門を閉める", "Rest.", "Rest. Then go."]),
    ),
    max_size=8,
)


@given(LINES, st.data(), st.booleans())
def test_an_edit_touches_only_the_rules_that_it_names(lines, data, first):
    policy = "\n".join(lines)
    rules = rulebook.rules_in(policy)
    old = data.draw(st.lists(st.sampled_from(rules), unique=True)) if rules else []
    edited = rulebook.edited(policy, old, "Ring the bell.", first=first)
    assert set(rulebook.rules_in(edited)) == {*rules, "Ring the bell."} - set(old)
    kept = [line.rstrip() for line in lines if line.strip() and rulebook.rule_in(line) not in old]
    found = [line.rstrip() for line in edited.split("\n") if line.strip()]
    found.remove("- Ring the bell.")
    assert found == kept


def test_an_edit_of_a_rule_that_has_gone_does_not_apply():
    assert rulebook.edited("- Rest. Then go.\n", ["Rest."], "Sleep.") is None


def test_an_order_is_told_from_a_description():
    assert all(map(gives_an_order, ["You should rest.", "It is late. Stop.", "Don’t write."]))
    assert not any(map(gives_an_order, ["You could rest.", "You never stop writing."]))
