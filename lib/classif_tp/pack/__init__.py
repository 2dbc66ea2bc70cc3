"""What a pack stores: the source, the submissions and the marks."""
