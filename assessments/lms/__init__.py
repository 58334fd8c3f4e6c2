"""Speaking to course platforms: the messages they send and the services they offer."""
