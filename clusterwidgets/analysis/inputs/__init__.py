"""The table as methods see it, and the keywords that say how."""
