"""`society foresee`: the forward model, tried on a copy of an agent over recorded cases."""
