def frame_at(recording, instant):
    """The last frame recorded by then. Empty before the first."""
    frames = [frame for _, frame in recording.frames(end=instant)]
    return frames[-1] if frames else {}
