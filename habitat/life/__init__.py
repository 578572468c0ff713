"""The feature that every society has: a self, peers, notes, a budget and an operator."""
