"""One module or folder a method, and their registry."""
