"""The models that agents think with: one adapter for each protocol, and their prices."""
