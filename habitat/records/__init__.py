"""The kernel's own tables: journals, documents, messages, events and the rest."""
