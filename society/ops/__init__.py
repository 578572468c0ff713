"""What an operator needs to leave a society alone: care, costs, the doctor and systemd."""
