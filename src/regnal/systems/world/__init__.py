"""What the campaign remembers: facts, secrets, characters, threads, clocks and projects."""
