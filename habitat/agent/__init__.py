"""What a feature is written in: agents, tools, prompt sections and jobs."""
