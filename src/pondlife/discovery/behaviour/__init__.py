"""What a soup does under some settings, and surveys of many settings. It works through any engine."""
