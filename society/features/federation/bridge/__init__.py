"""Two daemons, joined over authenticated HTTP."""
