"""The marking server, its pages and its script."""
