"""The observatory: a page that shows a society, served by a process of its own."""
