"""Society: a daemon in which language-model agents live for weeks."""
