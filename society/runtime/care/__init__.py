"""What keeps a society running with nobody on hand."""
