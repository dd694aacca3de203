"""From a spec and its material to the prompts that will be sent."""
