"""The grades, the feedback and the class summary."""
