"""The saga: decisions, offers, a finale and an epilogue."""
