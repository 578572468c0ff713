from actors.virtual_clock import VirtualClock
from dreams.learning import episodes
from habitat.store.writer import Store


def test_recent_lessons_are_those_of_the_last_hundred_episodes_newest_first(tmp_path):
    def live(txn, agent, texts):
        grounds, lessons = {"agent": agent, "origin": agent, "sources": "[]"}, {None: None}
        for text in texts:
            if text not in lessons:
                lessons[text] = txn.insert("lessons", text=text, digest=text.encode(), **grounds)
            txn.insert(
                "episodes", act="", outcome="", appraisal="{}", lesson=lessons[text], **grounds
            )

    with Store(tmp_path, VirtualClock(0)) as store:
        hundred = ["Oldest.", *[None] * 95, "Again.", "Once.", "Again.", None]
        store.transact(live, "Ada", ["Again.", "Out of mind.", *hundred])
        store.transact(live, "Bo", ["Another's."])
        recent = episodes.recent_lessons(store, "Ada")
    assert [lesson.text for lesson in recent] == ["Again.", "Once.", "Oldest."]
