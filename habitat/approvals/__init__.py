"""What needs a yes: acts, edits of a self, requests and doctrine. And the developer."""
