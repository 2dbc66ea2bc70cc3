"""Setting a TP: the bank of questions, drawing from it, and checking the result."""
