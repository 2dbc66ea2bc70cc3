"""The same results, sooner. Nothing here is needed to understand a method.

Each module names the definition that it speeds up, and a test holds the two equal.
"""
