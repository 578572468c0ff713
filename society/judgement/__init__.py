"""The judgement capability."""
