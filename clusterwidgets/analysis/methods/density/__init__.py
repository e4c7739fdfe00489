"""Clusters as crowded regions."""
