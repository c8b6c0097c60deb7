"""The arena and RTR runners, which share one execution loop and one stream of events."""
