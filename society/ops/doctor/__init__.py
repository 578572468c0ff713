"""`society doctor --call`: a dress rehearsal of every kind of request that a home would send."""
