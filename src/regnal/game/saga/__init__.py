"""What a saga adds to the board: decisions and an end."""
