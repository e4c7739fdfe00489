"""A file's cells as they were written, kept so that an export can give them back."""
