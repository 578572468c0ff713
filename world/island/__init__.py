"""The island of "Is this machine playing?" (Cloos et al., arXiv:2610.07130), on pybullet."""
