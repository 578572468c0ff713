"""Proof of life: a credential, a record, and the signatures of peers."""
