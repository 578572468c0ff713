"""What agents share: worlds, and the protocol that they speak."""
