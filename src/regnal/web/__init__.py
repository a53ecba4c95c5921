"""The dialogue in a browser. Only `regnal serve` imports this."""
