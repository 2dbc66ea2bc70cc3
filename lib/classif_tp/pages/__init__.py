"""What the marking pages and the exported ones share."""
