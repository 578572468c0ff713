"""The night: dreams, the digest, and what is queued for the next day."""
