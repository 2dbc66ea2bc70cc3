"""Moodle's zip and worksheet, and who is who in them."""
