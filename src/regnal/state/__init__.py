"""What a campaign's events add up to."""
