"""Trees and partitions set against each other."""
