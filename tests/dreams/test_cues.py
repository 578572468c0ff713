from dreams.judgement.cues import as_text, key_of, shape_of


def test_the_names_of_a_tools_fields_are_no_cues():
    shape = shape_of(as_text({"to": "Bo", "text": "Neon moths?"}))
    assert list(shape.values()) == ["bo", "neon", "moths", "[question]", "[short]"]


def test_a_cue_is_found_in_any_inflection_case_or_script():
    assert key_of("gradient") in shape_of("GRADIENTS everywhere")
    assert key_of("cafe") in shape_of("Le Café")
    assert key_of("東京") in shape_of("東京の夜")
