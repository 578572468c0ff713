"""Gates, the forward model, and the experiment that tests it."""
