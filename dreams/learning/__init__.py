"""Learning from experience: the critic, the upkeep of POLICY, insight and self-observation."""
