"""TwoStep clustering: of tables in memory, of Dask DataFrames, and from saved models."""
