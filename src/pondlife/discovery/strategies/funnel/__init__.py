"""The article's funnel, and the survey of chosen rules."""
