from actors.virtual_clock import VirtualClock
from habitat.model.protocol import Block
from habitat.store.writer import Store
from society.features.embodiment.conversation import Conversation, Opening


def test_an_opening_keeps_its_stored_form(tmp_path):
    opening = Opening((Block("play", ("Go on.",)),), (), 300)
    with Store(tmp_path, VirtualClock(1)) as store:
        store.transact(Conversation("Ada", 1).add, opening)
        assert store.value("SELECT content FROM play_steps") == (
            '{"stable":[{"name":"play","lines":["Go on."]}],"fresh":[],"max_output_tokens":300}'
        )
        assert Conversation.load(store, "Ada", 1).opening == opening
