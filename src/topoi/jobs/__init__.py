"""What a user asks for. Each job returns an immutable result with its evidence."""
