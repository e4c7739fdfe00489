"""The table in fewer dimensions."""
