"""Our own stored forms, which open in every later release: replays and share codes."""
